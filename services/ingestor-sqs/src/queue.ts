import { describeError, Outage } from '@annals/runtime';
import {
  CreateQueueCommand,
  GetQueueAttributesCommand,
  GetQueueUrlCommand,
  QueueDoesNotExist,
  QueueNameExists,
  type SQSClient,
} from '@aws-sdk/client-sqs';
import { isDenial } from './client.ts';

/** The most that SQS allows, and so the longest outage that loses nothing. */
const RETENTION_SECONDS = 14 * 24 * 60 * 60;
/** Shorter can't be renewed in time. Longer only delays what a dead process held. */
const VISIBILITY_SECONDS = { min: 5, max: 60 };

/** SQS hides a message for no longer than this from its receive, however often that is renewed. */
export const LONGEST_HIDDEN_MS: number = 12 * 3_600_000;

export interface Queue {
  name: string;
  url: string;
  visibilitySeconds: number;
}

export const lookupDenied = (name: string): string =>
  `Queue ${name} exists, but Annals lacks the permission sqs:GetQueueUrl on it`;

/** SQS may tell a role that lacks sqs:GetQueueUrl that the queue doesn't exist, so a refusal here can have that cause. */
async function createQueue(sqs: SQSClient, name: string): Promise<{ QueueUrl?: string | undefined }> {
  try {
    return await sqs.send(
      new CreateQueueCommand({ QueueName: name, Attributes: { MessageRetentionPeriod: `${RETENTION_SECONDS}` } }),
    );
  } catch (error) {
    if (error instanceof QueueNameExists) throw new Outage(lookupDenied(name));
    if (!isDenial(error)) throw error;
    throw new Outage(
      `SQS denied a permission (${describeError(error)}). Annals needs sqs:GetQueueUrl if queue ${name} exists, and sqs:CreateQueue if it doesn't`,
    );
  }
}

/** A queue that exists is used as it is, and needs no permission to create one. */
export async function openQueue(sqs: SQSClient, name: string): Promise<Queue> {
  const { QueueUrl: url = '' } = await sqs.send(new GetQueueUrlCommand({ QueueName: name })).catch((error: unknown) => {
    if (!(error instanceof QueueDoesNotExist)) throw error;
    return createQueue(sqs, name);
  });
  const { Attributes } = await sqs.send(
    new GetQueueAttributesCommand({ QueueUrl: url, AttributeNames: ['VisibilityTimeout'] }),
  );
  const visibility = Number(Attributes?.VisibilityTimeout ?? 30);
  return {
    name,
    url,
    visibilitySeconds: Math.min(Math.max(visibility, VISIBILITY_SECONDS.min), VISIBILITY_SECONDS.max),
  };
}
