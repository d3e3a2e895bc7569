import {
  CreateQueueCommand,
  GetQueueAttributesCommand,
  GetQueueUrlCommand,
  QueueDoesNotExist,
  type SQSClient,
} from '@aws-sdk/client-sqs';

/** The most that SQS allows, and so the longest outage that loses nothing. */
const RETENTION_SECONDS = 14 * 24 * 60 * 60;
/** Shorter can't be renewed in time. Longer only delays what a dead process held. */
const VISIBILITY_SECONDS = { min: 5, max: 60 };

export interface Queue {
  name: string;
  url: string;
  visibilitySeconds: number;
}

/** A queue that exists is used as it is, and needs no permission to create one. */
export async function openQueue(sqs: SQSClient, name: string): Promise<Queue> {
  const { QueueUrl: url = '' } = await sqs.send(new GetQueueUrlCommand({ QueueName: name })).catch((error: unknown) => {
    if (!(error instanceof QueueDoesNotExist)) throw error;
    return sqs.send(
      new CreateQueueCommand({ QueueName: name, Attributes: { MessageRetentionPeriod: `${RETENTION_SECONDS}` } }),
    );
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
