import type { Pipeline } from '@annals/ingest';
import { listPublishedSubjects } from '@annals/own-events';
import { type Context, describeError, Outage, repeat, unlessAborted, withTimeout } from '@annals/runtime';
import { type Postgres, pruneOwnEvents, reportSuppressedAlerts } from '@annals/store';
import { relayToNats } from './to-nats.ts';
import { relayToStorage } from './to-storage.ts';

const RELAY_EVERY_MS = 500;
const REPORT_SUPPRESSED_EVERY_MS = 2000;
const PRUNE_EVERY_MS = 10 * 60_000;
/** At shutdown, a running step gets this long to release its lease on its events. */
const SHUTDOWN_TIMEOUT_MS = 2000;

/**
 * Moves Annals' own events from their outbox to storage and to NATS until `stop` aborts. Each destination has its own
 * loop, so an outage of one doesn't hold up the other.
 */
export async function relayOwnEvents(
  postgres: Postgres,
  pipeline: Pipeline,
  context: Context,
  stop: AbortSignal,
): Promise<void> {
  const { settings, log, health } = context;
  const { publisher } = pipeline;
  const failures = new Map<string, string>();
  health.add('own events', () => Array.from(failures, ([warning, cause]) => `${warning}: ${cause}`));

  /** Repeats a step. While the step fails, `/readyz` shows `warning`, and each new cause is logged once. */
  function repeatStep(everyMs: number, warning: string, step: () => Promise<unknown>): Promise<void> {
    return repeat(everyMs, stop, async () => {
      const cause = await step().then(() => null, describeError);
      if (cause !== null && cause !== failures.get(warning) && !stop.aborted) log.warn({ cause }, warning);
      if (cause === null) failures.delete(warning);
      else failures.set(warning, cause);
    });
  }

  // We create the stream at start-up, so that subscribers can attach to it before the first event is published.
  let unpreparedSubjects = settings.ANNALS_NATS_CREATE_STREAM ? listPublishedSubjects(settings) : [];
  const loops = Promise.all([
    repeatStep(RELAY_EVERY_MS, "Annals' own events wait for storage", () => relayToStorage(postgres, pipeline, stop)),
    publisher &&
      repeatStep(RELAY_EVERY_MS, "Annals' own events wait for NATS", async () => {
        for (const subject of unpreparedSubjects) await publisher.prepare(subject);
        unpreparedSubjects = [];
        await relayToNats(postgres, publisher, stop);
      }),
    repeat(REPORT_SUPPRESSED_EVERY_MS, stop, () => reportSuppressedAlerts(postgres, settings).catch(() => {})),
    repeat(PRUNE_EVERY_MS, stop, () => pruneOwnEvents(postgres, publisher !== null).catch(() => {})),
  ]);
  await unlessAborted(stop, loops).catch(() => {});
  await withTimeout(SHUTDOWN_TIMEOUT_MS, loops, () => new Outage('The relay did not stop in time')).catch(() => {});
}
