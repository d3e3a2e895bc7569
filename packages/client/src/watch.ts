const DEFAULT_WAIT_MS = 5000;

export interface WatchOptions {
  /**
   * Told of each event that couldn't be recorded. `message` is its redacted JSON, if it came that far, and sending that
   * again makes no second row. Unless this is set, the error's sentence goes to stderr.
   */
  onError?: ((error: Error, message: string | undefined) => unknown) | undefined;
  /** How long a caller is kept waiting for a write. One that takes longer goes on, and is reported. 5,000 unless set. */
  waitMs?: number | undefined;
}

export const sentenceOf = (error: unknown): string =>
  error instanceof Error ? error.message || error.name : `${error}`;

/** Sees to it that a write which no caller can be failed for either works or is reported. */
export class Watch {
  readonly waitMs: number;
  readonly #onError: WatchOptions['onError'];
  readonly #pending = new Set<Promise<unknown>>();

  constructor({ onError, waitMs = DEFAULT_WAIT_MS }: WatchOptions) {
    this.#onError = onError;
    this.waitMs = waitMs;
  }

  /** Resolves to whether it worked in time, and never rejects. */
  write(what: string, messages: readonly string[], work: () => Promise<unknown>): Promise<boolean> {
    const outcome = Promise.withResolvers<unknown>();
    const timer = setTimeout(() => outcome.reject(new Error(`it wasn't confirmed in ${this.waitMs} ms`)), this.waitMs);
    Promise.try(work).then(outcome.resolve, outcome.reject);
    const worked = outcome.promise.then(
      () => true,
      (cause: unknown) => {
        for (const message of messages) this.report(what, cause, message);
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

  /** Resolves when every write has worked or been reported. */
  async flush(): Promise<void> {
    while (this.#pending.size > 0) await Promise.all(this.#pending);
  }
}
