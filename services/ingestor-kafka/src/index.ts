import type { Source } from '@annals/ingest';
import type { Settings } from '@annals/runtime';
import type { Offset } from './arrival.ts';
import { KafkaReader } from './connection.ts';
import { closeForGood, newConsumer } from './consumer.ts';
import { explain } from './faults.ts';
import { rereadKafka } from './reread.ts';

export * from './examine.ts';

export function kafkaSource(settings: Settings): Source<Offset> {
  return {
    channel: 'kafka',
    format: 'entity-audited',
    address: settings.ANNALS_KAFKA_TOPICS.join(),
    explainError: explain,
    reread: (from, sink) => rereadKafka(settings, from, sink),
    async connect() {
      const consumer = newConsumer(settings, settings.ANNALS_KAFKA_GROUP);
      try {
        return await KafkaReader.open(consumer, settings.ANNALS_KAFKA_TOPICS);
      } catch (error) {
        void closeForGood(consumer);
        throw error;
      }
    },
  };
}
