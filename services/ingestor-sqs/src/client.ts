import { type Settings, StartError } from '@annals/runtime';
import { SQSClient } from '@aws-sdk/client-sqs';

export async function createSqsClient(settings: Settings): Promise<SQSClient> {
  const sqs = new SQSClient({
    endpoint: settings.AWS_ENDPOINT,
    // An emulator's queue URLs may name a different host from the one at which we reach it.
    useQueueUrlAsEndpoint: false,
    // Without this, the SDK rebuilds its middleware stack for each call.
    cacheMiddleware: true,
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
  return sqs;
}
