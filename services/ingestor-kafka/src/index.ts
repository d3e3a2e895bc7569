// The Kafka ingestor reads EntityAudited messages from ANNALS_KAFKA_TOPICS, as a member of one consumer group. It only
// moves messages: the delivery loop (packages/ingest/src/loop/deliver.ts) decodes them, passes them to storage
// (services/storage/src/index.ts), and then acks them.
//
// Start with `connection.ts`. It wraps each message (`received-message.ts`), passes it to the loop, and acks by
// committing offsets. `losses.ts` notices messages that a partition dropped unread. `reread.ts` serves `annals rewind`,
// and `diagnose.ts` serves `annals doctor`.
import type { Source } from '@annals/ingest';
import type { Settings } from '@annals/runtime';
import { closeWithRetries, createConsumer } from './client.ts';
import { KafkaSourceConnection } from './connection.ts';
import { explainKafkaError } from './errors.ts';
import type { CommitOffset } from './received-message.ts';
import { rereadKafka } from './reread.ts';

export * from './diagnose.ts';

/** Creates the source that the delivery loop reads. Its ack handle is the offset to commit. */
export function createKafkaSource(settings: Settings): Source<CommitOffset> {
  return {
    channel: 'kafka',
    format: 'entity-audited',
    address: settings.ANNALS_KAFKA_TOPICS.join(),
    explainError: explainKafkaError,
    reread: (fromMs, sink) => rereadKafka(settings, fromMs, sink),
    async connect() {
      const consumer = createConsumer(settings, settings.ANNALS_KAFKA_GROUP);
      try {
        return await KafkaSourceConnection.open(consumer, settings.ANNALS_KAFKA_TOPICS);
      } catch (error) {
        void closeWithRetries(consumer);
        throw error;
      }
    },
  };
}
