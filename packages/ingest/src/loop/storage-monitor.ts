import { describeError, type Log, repeat, unlessAborted, type Wakeup } from '@annals/runtime';
import type { Storage } from '@annals/storage-api';

const PROBE_INTERVAL_MS = 1000;

interface StorageListener {
  /** Called for each probe or write that fails. */
  onFailure(cause: string): void;
  /** Called when a probe or a write ends while storage is up. */
  onSuccess(): void;
}

/** Tracks whether storage is up, from the results of writes and of a probe, so that nothing is pulled in an outage. */
export class StorageMonitor {
  readonly #log: Log;
  readonly #wakeup: Wakeup;
  readonly #listener: StorageListener;
  // The two are tracked separately, since a probe can pass while writes fail, and the reverse.
  readonly #failures: Record<'probe' | 'write', string | null> = { probe: null, write: null };
  #hasProbed = false;

  constructor(log: Log, wakeup: Wakeup, listener: StorageListener) {
    this.#log = log;
    this.#wakeup = wakeup;
    this.#listener = listener;
  }

  /** Why storage is down, or `null` if no failure is known. */
  get outage(): string | null {
    return this.#failures.write ?? this.#failures.probe;
  }

  /** False until the first probe has passed. */
  get isUp(): boolean {
    return this.#hasProbed && this.outage === null;
  }

  async runProbes(storage: Storage, stop: AbortSignal): Promise<void> {
    await repeat(PROBE_INTERVAL_MS, stop, async () => {
      const cause = await unlessAborted(stop, storage.check()).then(() => null, describeError);
      this.#hasProbed = true;
      if (!stop.aborted) this.#update('probe', cause);
    });
  }

  recordWriteFailure(error: unknown): void {
    this.#update('write', describeError(error));
  }

  /** Call this when a write has worked or has been given up. */
  clearWriteFailure(): void {
    this.#update('write', null);
  }

  #update(kind: 'probe' | 'write', cause: string | null): void {
    const previousOutage = this.outage;
    this.#failures[kind] = cause;
    if (this.outage !== previousOutage) {
      if (this.outage === null) this.#log.info('Storage is back');
      else this.#log.warn({ cause: this.outage }, 'Storage is down. Messages wait on their bus');
    }
    if (cause !== null) this.#listener.onFailure(cause);
    else if (this.isUp) this.#listener.onSuccess();
    this.#wakeup.notify();
  }
}
