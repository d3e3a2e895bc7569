/** A failed API request. `status` is the HTTP status, or 0 if no complete response arrived. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/**
 * Describes a failed write. Only a 4xx status, or an error in the console itself, proves that nothing changed. A lost
 * connection, a proxy's timeout or a store's outage may have happened after the change was made.
 */
export function describeFailedChange(error: Error): { message: string; isCertain: boolean } {
  const isCertain = !(error instanceof ApiError) || (error.status >= 400 && error.status < 500);
  const caution = 'The change may still have gone through, so check before you try again.';
  return { isCertain, message: isCertain ? error.message : `${error.message.replace(/\.$/, '')}. ${caution}` };
}
