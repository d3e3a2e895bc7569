import type { ReceivedMessage } from '@annals/ingest';
import type { Message } from '@platformatic/kafka';

/** The offset to commit once a message is settled. */
export interface Offset {
  topic: string;
  partition: number;
  offset: bigint;
  leaderEpoch: number;
}

/** As the client keys its own offsets. */
export const keyOf = ({ topic, partition }: Pick<Offset, 'topic' | 'partition'>): string => `${topic}:${partition}`;

export function arrivalOf({
  topic,
  partition,
  offset,
  leaderEpoch,
  value,
  timestamp,
}: Message): ReceivedMessage<Offset> {
  return {
    message: value ? { body: value, brokerTime: Number(timestamp) } : null,
    address: topic,
    position: `${partition}:${offset}`,
    attempts: 1,
    ackHandle: { topic, partition, offset: offset + 1n, leaderEpoch },
  };
}
