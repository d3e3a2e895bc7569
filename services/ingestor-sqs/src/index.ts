import type { Source } from '@annals/ingest';
import { type Context, describeError, StartError } from '@annals/runtime';
import { SQSClient } from '@aws-sdk/client-sqs';
import { type Receipt, SqsReader } from './connection.ts';
import { openQueue, queueName } from './queue.ts';

export async function sqsSource({ settings, log }: Context): Promise<Source<Receipt>> {
  const sqs = new SQSClient({
    endpoint: settings.AWS_ENDPOINT,
    // An emulator's queue URLs may name another host than the one that it is reached at.
    useQueueUrlAsEndpoint: false,
    requestHandler: {
      connectionTimeout: 5000,
      requestTimeout: 15_000,
      throwOnRequestTimeout: true,
      httpAgent: { maxSockets: Number.POSITIVE_INFINITY },
      httpsAgent: { maxSockets: Number.POSITIVE_INFINITY },
    },
  });
  await sqs.config.region().catch(() => {
    throw new StartError('AWS_REGION must be set to read SQS');
  });
  const name = queueName(settings);
  return {
    channel: 'sqs',
    format: 'audi',
    address: name,
    explain: (error) => `SQS can't be read (${describeError(error)})`,
    connect: async () => new SqsReader(sqs, await openQueue(sqs, name), settings.ANNALS_SQS_POLLERS),
    // Publishers are told to look for this line.
    stored: ({ facts }) => log.info({ auditEventId: facts.eventId }, 'Stored audit log event'),
  };
}
