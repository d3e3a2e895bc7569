export const REASONS = [
  'not_json',
  'invalid_message',
  'too_large',
  'time_out_of_range',
  'payload_unavailable',
  'store_rejected',
  'internal_error',
] as const;

export type Reason = (typeof REASONS)[number];

/** Why a message can't be stored. The sentence names the field and the rule, and never quotes a value. */
export interface Rejection {
  reason: Reason;
  message: string;
}

/** Carries a rejection out of the depths of a decoder. It becomes a plain value before it leaves one. */
export class Rejected extends Error implements Rejection {
  readonly reason: Reason;

  constructor(reason: Reason, message: string) {
    super(message);
    this.reason = reason;
  }
}
