/** Makes all callers share one call of `run`. A success is cached. After a failure, the next caller tries again. */
export function memoizeSuccess<T>(run: () => Promise<T>): () => Promise<T> {
  let attempt: Promise<T> | undefined;
  return () => {
    attempt ??= run().catch((error: unknown) => {
      attempt = undefined;
      throw error;
    });
    return attempt;
  };
}
