import { JetStreamApiCodes, JetStreamApiError, type JetStreamManager } from '@nats-io/jetstream';

const NOT_FOUND_CODES: number[] = [JetStreamApiCodes.StreamNotFound, JetStreamApiCodes.ConsumerNotFound];

/** A `catch` handler for a call about a stream or consumer that may not exist. It rethrows any other error. */
export function nullIfNotFound(error: unknown): null {
  if (error instanceof JetStreamApiError && NOT_FOUND_CODES.includes(error.code)) return null;
  throw error;
}

/** Finds the stream that stores a subject. Resolves with `null` if there is none. */
export function findStreamName(manager: JetStreamManager, subject: string): Promise<string | null> {
  return manager.streams.find(subject).catch(nullIfNotFound);
}
