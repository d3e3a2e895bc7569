/**
 * How long a failed write counts. It is longer than a caller's backoff, so the failure shows for as long as anyone
 * retries.
 */
const FAILURE_MEMORY_MS = 8000;

/**
 * Tracks whether a store accepts writes. A probe writes nothing, so it can't detect a full disk. That is why the
 * outcome of the last real write counts too.
 */
export class StoreHealth {
  readonly #probe: () => Promise<void>;
  #probing: Promise<void> | null = null;
  #failure: { error: unknown; at: number } | null = null;

  constructor(probe: () => Promise<void>) {
    this.#probe = probe;
  }

  /** Awaits a write and records its outcome. `isStoreFailure` says whether an error counts against this store. */
  async observe<T>(write: Promise<T>, isStoreFailure: (error: unknown) => boolean = () => true): Promise<T> {
    try {
      const result = await write;
      this.#failure = null;
      return result;
    } catch (error) {
      if (isStoreFailure(error)) this.#failure = { error, at: performance.now() };
      throw error;
    }
  }

  /** Throws if the probe fails, or if the last write failed recently. Concurrent callers share one probe. */
  async check(): Promise<undefined> {
    this.#probing ??= this.#probe().finally(() => {
      this.#probing = null;
    });
    try {
      await this.#probing;
    } catch (error) {
      // The probe detects this outage, so it will also detect its end, and the failed write needn't be remembered.
      this.#failure = null;
      throw error;
    }
    if (this.#failure && performance.now() - this.#failure.at < FAILURE_MEMORY_MS) throw this.#failure.error;
  }
}
