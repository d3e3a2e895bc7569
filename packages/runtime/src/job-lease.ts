import { Outage } from './errors.ts';
import { repeat } from './waiting.ts';

const RENEW_EVERY_MS = 1000;

export interface HeldLease extends Disposable {
  /** Aborts when the process stops, another process takes the job over, or the lease is disposed of. */
  signal: AbortSignal;
}

/**
 * Renews a job's lease until the result is disposed of. `renew` returns false if the job has been lost. An error from
 * `renew` doesn't end the job, because the job is still ours unless another process claims it meanwhile.
 */
export function holdLease(renew: () => Promise<boolean>, stop: AbortSignal): HeldLease {
  const ended = new AbortController();
  const signal = AbortSignal.any([stop, ended.signal]);
  void repeat(RENEW_EVERY_MS, signal, async () => {
    if (!(await renew().catch(() => true))) ended.abort(new Outage('Another process took it over'));
  });
  return { signal, [Symbol.dispose]: () => ended.abort() };
}
