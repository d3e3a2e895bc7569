import type { Pipeline } from '@annals/ingest';
import { publishedSubjects } from '@annals/own-events';
import { type Context, describeError, Outage, repeat, unlessAborted, within } from '@annals/runtime';
import { type Postgres, pruneOwnEvents, reportSuppressedAlerts } from '@annals/store';
import { relayToNats } from './to-nats.ts';
import { relayToStorage } from './to-storage.ts';

const RELAY_EVERY_MS = 500;
const TIDY_EVERY_MS = 2000;
const PRUNE_EVERY_MS = 10 * 60_000;
/** On a stop, a step under way gets this long to end its lease. */
const LAST_STEP_MS = 2000;

/** Moves Annals' own events from their outbox to storage and to NATS until `stop` aborts. Neither way holds up the other. */
export async function relay(
  postgres: Postgres,
  pipeline: Pipeline,
  context: Context,
  stop: AbortSignal,
): Promise<void> {
  const { settings, log, health } = context;
  const { publisher } = pipeline;
  const troubles = new Map<string, string>();
  health.add('own events', () => Array.from(troubles, ([what, cause]) => `${what}: ${cause}`));

  function keepAt(everyMs: number, ifItFails: string, step: () => Promise<unknown>): Promise<void> {
    return repeat(everyMs, stop, async () => {
      const cause = await step().then(() => null, describeError);
      if (cause !== null && cause !== troubles.get(ifItFails) && !stop.aborted) log.warn({ cause }, ifItFails);
      if (cause === null) troubles.delete(ifItFails);
      else troubles.set(ifItFails, cause);
    });
  }

  // Subscribers can attach to the stream before the first event.
  let unprepared = settings.ANNALS_NATS_CREATE_STREAM ? publishedSubjects(settings) : [];
  const working = Promise.all([
    keepAt(RELAY_EVERY_MS, "Annals' own events wait for storage", () => relayToStorage(postgres, pipeline, stop)),
    publisher &&
      keepAt(RELAY_EVERY_MS, "Annals' own events wait for NATS", async () => {
        for (const subject of unprepared) await publisher.prepare(subject);
        unprepared = [];
        await relayToNats(postgres, publisher, stop);
      }),
    repeat(TIDY_EVERY_MS, stop, () => reportSuppressedAlerts(postgres, settings).catch(() => {})),
    repeat(PRUNE_EVERY_MS, stop, () => pruneOwnEvents(postgres, publisher !== null).catch(() => {})),
  ]);
  await unlessAborted(stop, working).catch(() => {});
  await within(LAST_STEP_MS, working, () => new Outage('late')).catch(() => {});
}
