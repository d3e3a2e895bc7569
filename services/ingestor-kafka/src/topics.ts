import { type Consumer, ListOffsetTimestamps, UserError } from '@platformatic/kafka';

/** The topics that exist, by name. The id changes if a topic is deleted and created again. */
export type TopicMetadata = Map<string, { id: string; partitions: number }>;

/** The offsets of one partition, as the broker reports them. */
export interface PartitionOffsets {
  topic: string;
  topicId: string;
  partition: number;
  start: bigint;
  end: bigint;
  /** The group's committed offset, which is negative if the group has committed none. */
  committed: bigint;
}

/**
 * Leaves out a topic that doesn't exist. Annals never creates one, since its owner must choose partitions and
 * retention.
 */
export async function fetchTopicMetadata(
  consumer: Consumer,
  topics: readonly string[],
  forceUpdate: boolean,
): Promise<TopicMetadata> {
  const metadata: TopicMetadata = new Map();
  for (const topic of topics) {
    try {
      const found = (await consumer.metadata({ topics: [topic], forceUpdate })).topics.get(topic);
      if (found) metadata.set(topic, { id: found.id, partitions: found.partitionsCount });
    } catch (error) {
      // This is how the client reports an unknown topic.
      if (!(error instanceof UserError)) throw error;
    }
  }
  return metadata;
}

export async function fetchPartitionOffsets(consumer: Consumer, metadata: TopicMetadata): Promise<PartitionOffsets[]> {
  if (metadata.size === 0) return [];
  const topics = [...metadata.keys()];
  const allPartitions = Array.from(metadata, ([topic, { partitions }]) => ({
    topic,
    partitions: [...Array(partitions).keys()],
  }));
  // Read the starts before the commits. If another member acks messages that then expire, we see its commit too, and
  // don't mistake those messages for a loss.
  const starts = await consumer.listOffsets({ topics, timestamp: ListOffsetTimestamps.EARLIEST });
  const commits = await consumer.listCommittedOffsets({ topics: allPartitions });
  const ends = await consumer.listOffsets({ topics, timestamp: ListOffsetTimestamps.LATEST });
  return allPartitions.flatMap(({ topic, partitions }) =>
    partitions.map((partition) => ({
      topic,
      topicId: metadata.get(topic)?.id ?? '',
      partition,
      start: starts.get(topic)?.[partition] ?? 0n,
      end: ends.get(topic)?.[partition] ?? 0n,
      committed: commits.get(topic)?.[partition] ?? -1n,
    })),
  );
}
