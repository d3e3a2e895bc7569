import { type Consumer, UserError } from '@platformatic/kafka';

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
