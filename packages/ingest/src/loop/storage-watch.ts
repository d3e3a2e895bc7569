import { describeError, type Log, repeat, unlessAborted, Wakeup } from '@annals/runtime';
import type { Storage } from '@annals/storage-api';

const PROBE_EVERY_MS = 1000;

/** Told how each attempt went. */
export interface Attempts {
  failed(cause: string): void;
  works(): void;
}

/** Knows whether storage is up, from how writes end and from a probe, so that nothing is pulled into an outage. */
export class StorageWatch {
  /** Notified of every change. */
  readonly changes = new Wakeup();
  readonly #log: Log;
  readonly #attempts: Attempts;
  // Kept apart, since a probe can pass where a write fails, and the reverse.
  readonly #faults: Record<'probe' | 'write', string | null> = { probe: null, write: null };
  #probed = false;

  constructor(log: Log, attempts: Attempts) {
    this.#log = log;
    this.#attempts = attempts;
  }

  get fault(): string | null {
    return this.#faults.write ?? this.#faults.probe;
  }

  get isUp(): boolean {
    return this.#probed && this.fault === null;
  }

  async probe(storage: Storage, signal: AbortSignal): Promise<void> {
    await repeat(PROBE_EVERY_MS, signal, async () => {
      const fault = await unlessAborted(signal, storage.check()).then(() => null, describeError);
      this.#probed = true;
      if (!signal.aborted) this.#note('probe', fault);
    });
  }

  writeFailed(error: unknown): void {
    this.#note('write', describeError(error));
  }

  /** No write is failing any more: it worked, or was given up. */
  writeEnded(): void {
    this.#note('write', null);
  }

  #note(kind: 'probe' | 'write', fault: string | null): void {
    const before = this.fault;
    this.#faults[kind] = fault;
    if (this.fault === null && before !== null) this.#log.info('Storage is back');
    else if (this.fault !== before)
      this.#log.warn({ cause: this.fault }, 'Storage is down. Messages wait on their bus');
    if (fault !== null) this.#attempts.failed(fault);
    else if (this.isUp) this.#attempts.works();
    this.changes.notify();
  }
}
