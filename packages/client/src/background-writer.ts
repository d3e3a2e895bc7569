import { describeError } from './describe-error.ts';

const DEFAULT_TIMEOUT_MS = 5000;

export interface BackgroundWriteOptions {
  /**
   * Called for each event that couldn't be recorded. `message` is the event's redacted JSON, if the event could be
   * serialised. You can safely send that JSON again, because a second copy makes no second row. By default, the error's
   * message is written to stderr.
   */
  onError?: ((error: Error, message: string | undefined) => unknown) | undefined;
  /**
   * How long a write may take before it is reported to `onError`. The write isn't cancelled, and may still succeed. The
   * default is 5,000.
   */
  timeoutMs?: number | undefined;
}

/**
 * Runs writes whose failure can't be thrown to a caller, because the audited action has already happened. Each write
 * either succeeds or is reported to `onError`.
 */
export class BackgroundWriter {
  readonly timeoutMs: number;
  readonly #onError: BackgroundWriteOptions['onError'];
  readonly #pending = new Set<Promise<unknown>>();

  constructor({ onError, timeoutMs = DEFAULT_TIMEOUT_MS }: BackgroundWriteOptions) {
    this.#onError = onError;
    this.timeoutMs = timeoutMs;
  }

  /** Resolves to whether `work` succeeded in time. It never rejects. */
  write(what: string, message: string, work: () => Promise<unknown>): Promise<boolean> {
    const outcome = Promise.withResolvers<unknown>();
    const timer = setTimeout(
      () => outcome.reject(new Error(`it wasn't confirmed in ${this.timeoutMs} ms`)),
      this.timeoutMs,
    );
    Promise.try(work).then(outcome.resolve, outcome.reject);
    const succeeded = outcome.promise.then(
      () => true,
      (cause: unknown) => {
        this.report(what, cause, message);
        return false;
      },
    );
    return this.track(succeeded.finally(() => clearTimeout(timer)));
  }

  /** Passes a failure to `onError`. If there is no `onError`, or it fails too, the failure is written to stderr. */
  report(what: string, cause: unknown, message?: string): void {
    const error = new Error(`Couldn't record ${what}: ${describeError(cause)}`, { cause });
    const logToStderr = (): void => console.error(`@annals/client: ${error.message}`);
    void this.track(Promise.try(this.#onError ?? logToStderr, error, message).catch(logToStderr));
  }

  /** Makes `flush` wait for `work`, which must not reject. */
  track<T>(work: Promise<T>): Promise<T> {
    this.#pending.add(work);
    return work.finally(() => this.#pending.delete(work));
  }

  /** Resolves when each write that has begun so far has succeeded or been reported, even if more writes keep coming. */
  async flush(): Promise<void> {
    await Promise.all(this.#pending);
    // A write that failed has started a call of `onError` by this point, so wait for those calls too.
    await Promise.all(this.#pending);
  }
}
