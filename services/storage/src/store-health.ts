/** Longer than a caller waits between attempts, so a fault shows for as long as anyone is retrying. */
const FAULT_LASTS_MS = 8000;

/** Whether a store takes writes. A probe writes nothing and so can't see a full disk: the last real write counts too. */
export class StoreHealth {
  readonly #probe: () => Promise<void>;
  #probing: Promise<void> | null = null;
  #failure: { error: unknown; at: number } | null = null;

  constructor(probe: () => Promise<void>) {
    this.#probe = probe;
  }

  /** `isOwn` tells this store's faults from the other ways in which the write may fail. */
  async observe<T>(write: Promise<T>, isOwn: (error: unknown) => boolean = () => true): Promise<T> {
    try {
      const result = await write;
      this.#failure = null;
      return result;
    } catch (error) {
      if (isOwn(error)) this.#failure = { error, at: performance.now() };
      throw error;
    }
  }

  /** Throws what is wrong. Callers at the same time share one probe. */
  async check(): Promise<undefined> {
    this.#probing ??= this.#probe().finally(() => {
      this.#probing = null;
    });
    try {
      await this.#probing;
    } catch (error) {
      // The probe sees this outage, so it can also see it end.
      this.#failure = null;
      throw error;
    }
    if (this.#failure && performance.now() - this.#failure.at < FAULT_LASTS_MS) throw this.#failure.error;
  }
}
