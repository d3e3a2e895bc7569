import { describeError, Outage, type Settings, StartError } from '@annals/runtime';
import { SQSClient } from '@aws-sdk/client-sqs';

export async function sqsClient(settings: Settings): Promise<SQSClient> {
  const sqs = new SQSClient({
    endpoint: settings.AWS_ENDPOINT,
    // An emulator's queue URLs may name another host than the one that it is reached at.
    useQueueUrlAsEndpoint: false,
    // Otherwise the SDK puts its middleware together again for each call.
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

export const isDenial = (error: unknown): boolean => describeError(error).includes('AccessDenied');

/** SQS passes on a refusal by KMS as `KmsAccessDenied`, or as `KMS.AccessDeniedException`. */
const KMS_DENIAL = /^kms\.?AccessDenied/i;

export function explain(error: unknown): string {
  if (error instanceof Outage) return error.message;
  if (KMS_DENIAL.test(describeError(error)))
    return `The queue is encrypted, and Annals lacks the permission kms:Decrypt on its key (${describeError(error)})`;
  return `SQS ${isDenial(error) ? 'denied a permission' : "can't be read"} (${describeError(error)})`;
}
