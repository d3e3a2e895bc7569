// These errors refuse a request for a reason that a retry wouldn't change. They know nothing of HTTP: the `http` package
// maps each class to a status.

/** A request that Annals won't carry out. The message is safe to log and to show to the caller. */
export class Refusal extends Error {
  /** The parameter or field that caused the refusal, if a single one did. */
  readonly parameter: string | undefined;

  constructor(message: string, parameter?: string) {
    super(message);
    this.parameter = parameter;
  }
}

/** A value is missing, unknown or malformed. */
export class InvalidInput extends Refusal {}

/** The caller may not see or do what they asked for. */
export class Forbidden extends Refusal {}

export class NotFound extends Refusal {}

/** The request can't be served in the state that the log is in. */
export class Conflict extends Refusal {}

/** The request needs more time, memory or results than one request may have. */
export class LimitExceeded extends Refusal {}
