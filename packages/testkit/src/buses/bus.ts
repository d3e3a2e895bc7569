/** A stream, topic, queue or table of a test's own, reached with the bus's ordinary client. */
export interface Bus extends AsyncDisposable {
  channel: 'nats' | 'kafka' | 'sqs' | 'outbox';
  /** The settings that have Annals read it. */
  env: Record<string, string>;
  /** The subject, topic, queue or table. */
  address: string;
  /** A valid message. The same number gives the same event. */
  message(number: number): unknown;
  /** The `eventId` that the message of this number gets. */
  eventId(number: number): string;
  /** Resolves once the broker has confirmed them all. */
  publish(bodies: readonly unknown[]): Promise<void>;
  /** How many messages the broker holds that Annals hasn't acked, committed or deleted. */
  unsettled(): Promise<number>;
}

export function* chunks<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
