import { backoff, type Context, Outage, pause, repeat, unlessAborted } from '@annals/runtime';
import { type Reading, Reporter } from '../status/reporter.ts';
import type { Loop, Pipeline } from './loop.ts';
import { ConsumerSession } from './shift.ts';
import type { Source } from './source.ts';
import { StorageWatch } from './storage-watch.ts';

/** A connection that lasted this long was sound, so the next failure starts the backoff afresh. */
const SOUND_AFTER_MS = 10_000;
const WARN_EVERY_MS = 1000;

/**
 * Moves a source's messages into storage until `stop` aborts. A fault in a message is quarantined,
 * and a fault in the bus or in storage is waited out, so it never throws.
 */
export async function deliver<AckHandle>(
  source: Source<AckHandle>,
  pipeline: Pipeline,
  context: Context,
  stop: AbortSignal,
): Promise<void> {
  const log = context.log.child({ source: source.channel });
  let shift: ConsumerSession<AckHandle> | null = null;
  let busFault = 'Not connected yet';
  const read = (): Reading => ({
    fault: shift ? (watch.fault ? `Waiting for storage: ${watch.fault}` : shift.fault) : busFault,
    warnings: shift?.warnings() ?? [],
    lag: shift?.backlog.lag ?? null,
    oldestUnsettledAt: shift?.oldestUnsettledAt ?? null,
  });
  const reporter = new Reporter(source.channel, source.address, read, pipeline, context);
  const { outages } = reporter;
  const watch: StorageWatch = new StorageWatch(log, {
    failed: (cause) => outages.failed('storage', cause, shift?.longestWaiting),
    works: () => outages.works('storage'),
  });
  const graceMs = context.settings.ANNALS_SHUTDOWN_SECONDS * 500;
  const loop: Loop<AckHandle> = { ...pipeline, source, log, watch, reporter, graceMs };
  context.health.add(source.channel, () => {
    const { fault, warnings } = read();
    if (fault) throw new Outage(fault);
    return warnings;
  });

  let logged: string[] = [];
  const warning = repeat(WARN_EVERY_MS, stop, async () => {
    const warnings = shift?.warnings() ?? logged;
    for (const sentence of warnings) if (!logged.includes(sentence)) log.warn(sentence);
    logged = warnings;
  });
  const probing = watch.probe(pipeline.storage, stop);
  const left = new AbortController();
  const reporting = reporter.run(left.signal);
  for (let failures = 0; !stop.aborted; ) {
    const began = performance.now();
    try {
      shift = new ConsumerSession(loop, await unlessAborted(stop, source.connect()));
      log.info({ address: source.address }, 'Reading');
      await shift.work(stop);
      shift = null;
      busFault = 'Connecting again';
    } catch (error) {
      shift = null;
      if (stop.aborted) break;
      const cause = error instanceof Outage ? error.message : source.explainError(error);
      if (cause !== busFault) log.warn({ cause }, "The bus can't be read. Trying again");
      busFault = cause;
      outages.failed('bus', cause);
      failures = performance.now() - began > SOUND_AFTER_MS ? 1 : failures + 1;
      await pause(backoff(failures), stop);
    }
  }
  left.abort();
  await Promise.all([probing, warning, reporting]);
}
