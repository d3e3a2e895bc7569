import type { Source } from '@annals/ingest';
import type { Settings } from '@annals/runtime';
import { Consumer } from '@platformatic/kafka';
import { clientOptions } from './client-options.ts';
import { closeForGood, KafkaReader, type Offset } from './connection.ts';
import { explain } from './faults.ts';

export * from './examine.ts';

export function kafkaSource(settings: Settings): Source<Offset> {
  return {
    channel: 'kafka',
    format: 'entity-audited',
    address: settings.ANNALS_KAFKA_TOPICS.join(),
    explain,
    async connect() {
      const consumer = new Consumer({
        ...clientOptions(settings),
        groupId: settings.ANNALS_KAFKA_GROUP,
        // How long the partitions of a process that died stay unread.
        sessionTimeout: 10_000,
        heartbeatInterval: 1000,
        rebalanceTimeout: 20_000,
        maxWaitTime: 500,
        // A fetch is unpacked whole, and may grow many times over. A larger batch still comes, alone.
        maxBytes: 2 ** 20,
        maxBytesPerPartition: 2 ** 18,
      });
      consumer.on('error', () => {});
      try {
        return await KafkaReader.open(consumer, settings.ANNALS_KAFKA_TOPICS);
      } catch (error) {
        void closeForGood(consumer);
        throw error;
      }
    },
  };
}
