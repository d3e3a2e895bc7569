/** Returns an error's message, or its name if the message is empty. */
export const describeError = (error: unknown): string =>
  error instanceof Error ? error.message || error.name : `${error}`;
