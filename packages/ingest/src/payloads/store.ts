import { Rejected } from '@annals/record';

/** Where publishers put the messages that are too large for their bus. */
export interface PayloadStore {
  /** Throws `Rejected` if the object isn't there. Anything else that it throws is an outage. */
  open(id: string, signal: AbortSignal): Promise<AsyncIterable<Uint8Array>>;
}

export const unavailable = (why: string): Rejected =>
  new Rejected('payload_unavailable', `The offloaded payload ${why}`);
