import { JetStreamApiCodes, JetStreamApiError, type JetStreamManager } from '@nats-io/jetstream';

const GONE: number[] = [JetStreamApiCodes.StreamNotFound, JetStreamApiCodes.ConsumerNotFound];

/** For the `catch` of a call about a stream or consumer that may not exist. */
export function nullIfGone(error: unknown): null {
  if (error instanceof JetStreamApiError && GONE.includes(error.code)) return null;
  throw error;
}

/** The name of the stream that takes a subject. */
export function streamFor(manager: JetStreamManager, subject: string): Promise<string | null> {
  return manager.streams.find(subject).catch(nullIfGone);
}
