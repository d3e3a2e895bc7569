/** A problem that the operator must fix before Annals can run. Only its one-line message is printed, with no stack. */
export class StartError extends Error {}

/** A failure of the system, not of an event, so the work should be retried later. The text is safe to log and to show. */
export class Outage extends Error {}

/** Returns the first `code` in an error's chain of causes, such as `ECONNREFUSED`. */
export function getErrorCode(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  if ('code' in error && typeof error.code === 'string' && error.code !== '') return error.code;
  return getErrorCode(error instanceof AggregateError ? error.errors[0] : error.cause);
}

/** Describes an error safely. A library's message can quote data or credentials, so we give only its code or its name. */
export function describeError(error: unknown): string {
  if (error instanceof Outage || error instanceof StartError) return error.message;
  return getErrorCode(error) ?? (error instanceof Error ? error.name : 'unknown error');
}

/** Returns an error's stack without its message, which may not be safe to log. */
export function getStackFrames(error: unknown): string[] {
  if (!(error instanceof Error)) return [];
  const frames = (error.stack ?? '').split('\n').slice(error.message.split('\n').length);
  return frames.map((frame) => frame.trim());
}

/**
 * Says why a call got no answer from a server. A bug in the calling code must not read as a network failure, or the
 * operator would look in the wrong place. `fetch` also throws a `TypeError`, but gives it a cause.
 */
export function describeFailedCall(server: string, error: unknown): string {
  const isBug =
    (error instanceof TypeError || error instanceof RangeError || error instanceof ReferenceError) &&
    error.cause === undefined &&
    getErrorCode(error) === undefined;
  if (!isBug) return `${server} can't be reached (${describeError(error)})`;
  const [frame = ''] = getStackFrames(error);
  const caller = /^at (?:async |new )?([\w$.#]+) \(/.exec(frame)?.[1];
  return `A call to ${server} failed with a ${error.name}${caller ? ` in ${caller}` : ''}, which may be a bug in Annals`;
}
