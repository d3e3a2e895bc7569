import { type Consumer, ListOffsetTimestamps, UserError } from '@platformatic/kafka';
import type { Standing } from './progress.ts';

/** The topics that exist, each with what makes it this very topic: its id, and its number of partitions. */
export type Layout = Map<string, { id: string; partitions: number }>;

/** Annals creates no topic, since partitions and retention are its owner's to choose. */
export async function layoutOf(consumer: Consumer, topics: readonly string[], fresh: boolean): Promise<Layout> {
  const layout: Layout = new Map();
  for (const topic of topics) {
    try {
      const found = (await consumer.metadata({ topics: [topic], forceUpdate: fresh })).topics.get(topic);
      if (found) layout.set(topic, { id: found.id, partitions: found.partitionsCount });
    } catch (error) {
      // This is how the client reports an unknown topic.
      if (!(error instanceof UserError)) throw error;
    }
  }
  return layout;
}

export async function standingsOf(consumer: Consumer, layout: Layout): Promise<Standing[]> {
  if (layout.size === 0) return [];
  const topics = [...layout.keys()];
  const all = Array.from(layout, ([topic, { partitions }]) => ({ topic, partitions: [...Array(partitions).keys()] }));
  // The start is read first: if another member settles messages that then expire, its commit is seen too.
  const starts = await consumer.listOffsets({ topics, timestamp: ListOffsetTimestamps.EARLIEST });
  const commits = await consumer.listCommittedOffsets({ topics: all });
  const ends = await consumer.listOffsets({ topics, timestamp: ListOffsetTimestamps.LATEST });
  return all.flatMap(({ topic, partitions }) =>
    partitions.map((partition) => ({
      topic,
      topicId: layout.get(topic)?.id ?? '',
      partition,
      start: starts.get(topic)?.[partition] ?? 0n,
      end: ends.get(topic)?.[partition] ?? 0n,
      committed: commits.get(topic)?.[partition] ?? -1n,
    })),
  );
}
