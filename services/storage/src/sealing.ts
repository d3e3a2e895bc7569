import { type LedgerParts, Sealer, type SealerDependencies } from '@annals/ledger';
import {
  type Context,
  describeError,
  getOrCreateMetric,
  Outage,
  repeat,
  unlessAborted,
  withTimeout,
} from '@annals/runtime';
import { Gauge } from 'prom-client';

const SEAL_INTERVAL_MS = 1000;
const LAST_SEAL_TIMEOUT_MS = 2000;

/** Seals the ledger every second until `stop` aborts, and then once more. Rows are stored even while sealing fails. */
export async function keepSealing(
  dependencies: SealerDependencies & Pick<LedgerParts, 'retention'>,
  { log, health, metrics }: Context,
  stop: AbortSignal,
): Promise<void> {
  const sealer = new Sealer(dependencies);
  const sealing = getOrCreateMetric(metrics, Gauge, {
    name: 'annals_ledger_sealing',
    help: 'Whether the last attempt to seal the ledger worked',
  });
  const waiting = getOrCreateMetric(metrics, Gauge, {
    name: 'annals_ledger_unsealed_seconds',
    help: 'How long the oldest entry has been ready to be sealed',
  });
  let lastFailure: string | null = null;
  health.add('ledger', () => (lastFailure === null ? [] : [`The ledger isn't being sealed: ${lastFailure}`]));

  async function seal(): Promise<void> {
    await dependencies.retention.recordConfigured();
    await sealer.seal(({ waitingSeconds }) => waiting.set(waitingSeconds ?? 0));
  }
  const working = repeat(SEAL_INTERVAL_MS, stop, async () => {
    const cause = await seal().then(() => null, describeError);
    if (cause !== null && cause !== lastFailure && !stop.aborted) log.warn({ cause }, "The ledger isn't being sealed");
    lastFailure = cause;
    sealing.set(Number(cause === null));
  });
  await unlessAborted(stop, working).catch(() => {});
  await withTimeout(LAST_SEAL_TIMEOUT_MS, working.then(seal), () => new Outage('late')).catch(() => {});
}
