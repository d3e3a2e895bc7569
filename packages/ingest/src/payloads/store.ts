import { Rejected } from '@annals/record';

/** A place, such as an S3 bucket, where publishers offload the messages that are too large for their bus. */
export interface PayloadStore {
  /** Opens an object for reading. Throws `Rejected` if the object can't ever be read. Any other error is an outage. */
  open(id: string, signal: AbortSignal): Promise<AsyncIterable<Uint8Array>>;
}

/** Makes the rejection for a payload that a retry wouldn't fetch either. `problem` completes the sentence. */
export const payloadUnavailable = (problem: string): Rejected =>
  new Rejected('payload_unavailable', `The offloaded payload ${problem}`);
