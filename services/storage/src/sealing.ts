import { type Ledger, Sealer } from '@annals/ledger';
import { type Context, describeError, metric, Outage, repeat, unlessAborted, within } from '@annals/runtime';
import { Gauge } from 'prom-client';

const SEAL_EVERY_MS = 1000;
const LAST_SEAL_MS = 2000;

/** Seals the ledger until `stop` aborts, and then once more. Rows are stored whether or not that works. */
export async function keepSealing(ledger: Ledger, { log, health, metrics }: Context, stop: AbortSignal): Promise<void> {
  const sealer = new Sealer(ledger);
  const sealing = metric(metrics, Gauge, {
    name: 'annals_ledger_sealing',
    help: 'Whether the last attempt to seal the ledger worked',
  });
  const waiting = metric(metrics, Gauge, {
    name: 'annals_ledger_unsealed_seconds',
    help: 'How long the oldest entry has been ready to be sealed',
  });
  let trouble: string | null = null;
  health.add('ledger', () => (trouble === null ? [] : [`The ledger isn't being sealed: ${trouble}`]));

  async function seal(): Promise<void> {
    await ledger.propose();
    await sealer.seal(({ waitingSeconds }) => waiting.set(waitingSeconds ?? 0));
  }
  const working = repeat(SEAL_EVERY_MS, stop, async () => {
    const cause = await seal().then(() => null, describeError);
    if (cause !== null && cause !== trouble && !stop.aborted) log.warn({ cause }, "The ledger isn't being sealed");
    trouble = cause;
    sealing.set(Number(cause === null));
  });
  await unlessAborted(stop, working).catch(() => {});
  await within(LAST_SEAL_MS, working.then(seal), () => new Outage('late')).catch(() => {});
}
