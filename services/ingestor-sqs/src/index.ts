// The SQS ingestor reads audit commands in the `audi` format from one queue, which `queue.ts` finds or creates. It only
// moves messages: the delivery loop (packages/ingest/src/loop/deliver.ts) decodes them, passes them to storage
// (services/storage/src/index.ts), and then acks them.
//
// Start with `connection.ts`. It polls the queue, wraps each message (`received-message.ts`), passes it to the loop,
// and acks by deleting it. The loop itself fetches offloaded payloads. `diagnose.ts` serves `annals doctor`.
import { buildQueueName } from '@annals/formats/audi';
import type { Source } from '@annals/ingest';
import type { Context } from '@annals/runtime';
import { createSqsClient } from './client.ts';
import { SqsSourceConnection } from './connection.ts';
import { explainSqsError } from './errors.ts';
import { openQueue } from './queue.ts';
import type { SqsAckHandle } from './received-message.ts';

export * from './diagnose.ts';

/** Creates the source that the delivery loop reads. */
export async function createSqsSource({ settings, log }: Context): Promise<Source<SqsAckHandle>> {
  const sqs = await createSqsClient(settings);
  const name = buildQueueName(settings.AWS_RESOURCE_PREFIX);
  return {
    channel: 'sqs',
    format: 'audi',
    address: name,
    explainError: explainSqsError,
    connect: async () => new SqsSourceConnection(sqs, await openQueue(sqs, name), settings.ANNALS_SQS_POLLERS),
    // The manual tells publishers to look for this log line, so its text must not change.
    onStored: (auditEventId) => log.info({ auditEventId }, 'Stored audit log event'),
  };
}
