import { buildQueueName } from '@annals/formats/audi';
import type { Source } from '@annals/ingest';
import type { Context } from '@annals/runtime';
import { explain, sqsClient } from './client.ts';
import { type AckHandle, SqsReader } from './connection.ts';
import { openQueue } from './queue.ts';

export * from './examine.ts';

export async function sqsSource({ settings, log }: Context): Promise<Source<AckHandle>> {
  const sqs = await sqsClient(settings);
  const name = buildQueueName(settings.AWS_RESOURCE_PREFIX);
  return {
    channel: 'sqs',
    format: 'audi',
    address: name,
    explainError: explain,
    connect: async () => new SqsReader(sqs, await openQueue(sqs, name), settings.ANNALS_SQS_POLLERS),
    // Publishers are told to look for this line.
    onStored: (auditEventId) => log.info({ auditEventId }, 'Stored audit log event'),
  };
}
