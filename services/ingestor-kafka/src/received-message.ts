import type { ReceivedMessage } from '@annals/ingest';
import type { Message } from '@platformatic/kafka';

/** The offset to commit in order to ack a message, which is the message's own offset plus one. */
export interface CommitOffset {
  topic: string;
  partition: number;
  offset: bigint;
  leaderEpoch: number;
}

/** Builds a partition's key, in the form that the client uses in `offsetsToFetch`. */
export const toPartitionKey = ({ topic, partition }: Pick<CommitOffset, 'topic' | 'partition'>): string =>
  `${topic}:${partition}`;

/**
 * Gives a Kafka message the shape that the delivery loop takes. A Kafka tombstone has no value, so the loop skips it.
 */
export function toReceivedMessage({
  topic,
  partition,
  offset,
  leaderEpoch,
  value,
  timestamp,
}: Message): ReceivedMessage<CommitOffset> {
  return {
    message: value ? { body: value, brokerTime: Number(timestamp) } : null,
    address: topic,
    position: `${partition}:${offset}`,
    attempts: 1,
    ackHandle: { topic, partition, offset: offset + 1n, leaderEpoch },
  };
}
