import { backoff, pause, type Settings } from '@annals/runtime';
import { Consumer } from '@platformatic/kafka';
import { clientOptions } from './client-options.ts';

export function newConsumer(settings: Settings, groupId: string): Consumer {
  const consumer = new Consumer({
    ...clientOptions(settings),
    groupId,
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
  return consumer;
}

/** A close that fails leaves the consumer in its group, holding partitions that it no longer reads. So it is repeated. */
export async function closeForGood(consumer: Consumer): Promise<void> {
  for (let failures = 1; ; failures++) {
    try {
      return await consumer.close(true);
    } catch {
      await pause(backoff(failures));
    }
  }
}
