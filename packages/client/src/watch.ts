const DEFAULT_TIMEOUT_MS = 5000;

export interface WatchOptions {
  /**
   * Told of each event that couldn't be recorded. `message` is its redacted JSON, if it came that far, and sending that
   * again makes no second row. Unless this is set, the error's sentence goes to stderr.
   */
  onError?: ((error: Error, message: string | undefined) => unknown) | undefined;
  /** A write that takes longer is reported, and goes on. 5,000 unless set. */
  timeoutMs?: number | undefined;
}

export const sentenceOf = (error: unknown): string =>
  error instanceof Error ? error.message || error.name : `${error}`;

/** Sees to it that a write which no caller can be failed for either works or is reported. */
export class Watch {
  readonly timeoutMs: number;
  readonly #onError: WatchOptions['onError'];
  readonly #pending = new Set<Promise<unknown>>();

  constructor({ onError, timeoutMs = DEFAULT_TIMEOUT_MS }: WatchOptions) {
    this.#onError = onError;
    this.timeoutMs = timeoutMs;
  }

  /** Resolves to whether it worked in time, and never rejects. */
  write(what: string, message: string, work: () => Promise<unknown>): Promise<boolean> {
    const outcome = Promise.withResolvers<unknown>();
    const timer = setTimeout(
      () => outcome.reject(new Error(`it wasn't confirmed in ${this.timeoutMs} ms`)),
      this.timeoutMs,
    );
    Promise.try(work).then(outcome.resolve, outcome.reject);
    const worked = outcome.promise.then(
      () => true,
      (cause: unknown) => {
        this.report(what, cause, message);
        return false;
      },
    );
    return this.track(worked.finally(() => clearTimeout(timer)));
  }

  report(what: string, cause: unknown, message?: string): void {
    const error = new Error(`Couldn't record ${what}: ${sentenceOf(cause)}`, { cause });
    const tell = (): void => console.error(`@annals/client: ${error.message}`);
    void this.track(Promise.try(this.#onError ?? tell, error, message).catch(tell));
  }

  /** `flush` will wait for it. It must not reject. */
  track<T>(work: Promise<T>): Promise<T> {
    this.#pending.add(work);
    return work.finally(() => this.#pending.delete(work));
  }

  /** Resolves when each write so far has worked or been reported, however many more keep coming. */
  async flush(): Promise<void> {
    await Promise.all(this.#pending);
    // The reports of those that failed.
    await Promise.all(this.#pending);
  }
}
