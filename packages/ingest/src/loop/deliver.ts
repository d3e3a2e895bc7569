import { backoff, type Context, Outage, pause, repeat, unlessAborted } from '@annals/runtime';
import { rulesOf } from '../rules.ts';
import type { Storage } from '../storage.ts';
import { Counters } from './counters.ts';
import { type Loop, Shift } from './shift.ts';
import type { Connection, Source } from './source.ts';
import { StorageWatch } from './storage-watch.ts';

/** A connection that lasted this long was sound, so the next failure starts the backoff afresh. */
const SOUND_AFTER_MS = 10_000;
const WARN_EVERY_MS = 1000;

/**
 * Moves a source's messages into storage until `stop` aborts. A fault in a message is quarantined,
 * and a fault in the bus or in storage is waited out, so it never throws.
 */
export async function deliver<Receipt>(
  source: Source<Receipt>,
  storage: Storage,
  context: Context,
  stop: AbortSignal,
): Promise<void> {
  const log = context.log.child({ source: source.channel });
  const loop: Loop<Receipt> = {
    source,
    storage,
    log,
    watch: new StorageWatch(log),
    rules: rulesOf(context.settings),
    counters: new Counters(context.metrics, source.channel),
    graceMs: context.settings.ANNALS_SHUTDOWN_SECONDS * 500,
  };
  let connection: Connection<Receipt> | null = null;
  let fault = 'Not connected yet';
  context.health.add(source.channel, () => {
    if (!connection) throw new Outage(fault);
    if (loop.watch.fault) throw new Outage(`Waiting for storage: ${loop.watch.fault}`);
    return connection.warnings();
  });

  let logged: string[] = [];
  const warning = repeat(WARN_EVERY_MS, stop, async () => {
    const warnings = connection?.warnings() ?? logged;
    for (const sentence of warnings) if (!logged.includes(sentence)) log.warn(sentence);
    logged = warnings;
  });
  const probing = loop.watch.probe(storage, stop);
  for (let failures = 0; !stop.aborted; ) {
    const began = performance.now();
    try {
      connection = await unlessAborted(stop, source.connect());
      log.info({ address: source.address }, 'Reading');
      await new Shift(loop, connection).work(stop);
      connection = null;
      fault = 'Connecting again';
    } catch (error) {
      connection = null;
      if (stop.aborted) break;
      const cause = error instanceof Outage ? error.message : source.explain(error);
      if (cause !== fault) log.warn({ cause }, "The bus can't be read. Trying again");
      fault = cause;
      failures = performance.now() - began > SOUND_AFTER_MS ? 1 : failures + 1;
      await pause(backoff(failures), stop);
    }
  }
  await Promise.all([probing, warning]);
}
