/** Something that the operator must fix before Annals can run. Its one line is all that is printed. */
export class StartError extends Error {}

/** A fault in the system and not in a message, to be waited out. Its sentence is safe to log and to show. */
export class Outage extends Error {}

/** The first `code` along an error's causes, such as `ECONNREFUSED`. */
export function getErrorCode(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  if ('code' in error && typeof error.code === 'string' && error.code !== '') return error.code;
  return getErrorCode(error instanceof AggregateError ? error.errors[0] : error.cause);
}

/** What may be said of an error. A library's own sentence can quote data or credentials, so it gets only its code. */
export function describeError(error: unknown): string {
  if (error instanceof Outage || error instanceof StartError) return error.message;
  return getErrorCode(error) ?? (error instanceof Error ? error.name : 'unknown error');
}

/** Where an error was thrown, without its sentence. */
export function getStackFrames(error: unknown): string[] {
  if (!(error instanceof Error)) return [];
  const frames = (error.stack ?? '').split('\n').slice(error.message.split('\n').length);
  return frames.map((frame) => frame.trim());
}
