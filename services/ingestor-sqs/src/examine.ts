import { buildQueueName } from '@annals/formats/audi';
import { type Finding, fault, Outage, ok, risk, type Settings } from '@annals/runtime';
import {
  ChangeMessageVisibilityCommand,
  DeleteMessageCommand,
  GetQueueAttributesCommand,
  GetQueueUrlCommand,
  ListQueuesCommand,
  QueueDoesNotExist,
  type SQSClient,
} from '@aws-sdk/client-sqs';
import { explain, isDenial, sqsClient } from './client.ts';
import { examineAttributes } from './examine-attributes.ts';
import { lookupDenied } from './queue.ts';

const GRANT = "Add it to the policy of Annals' role";

const lacks = (action: string): Finding => fault(`Annals lacks the permission sqs:${action}`, GRANT);

/** With a receipt that is none, these change nothing. A receive isn't tried, since it would count against a message. */
async function lackedOn(sqs: SQSClient, QueueUrl: string): Promise<Finding[]> {
  const input = { QueueUrl, ReceiptHandle: 'annals-doctor' };
  const probes = Object.entries({
    DeleteMessage: sqs.send(new DeleteMessageCommand(input)),
    ChangeMessageVisibility: sqs.send(new ChangeMessageVisibilityCommand({ ...input, VisibilityTimeout: 0 })),
  });
  const lacked = probes.map(([action, probe]) =>
    probe.then(
      () => [],
      (error: unknown) => (isDenial(error) ? [lacks(action)] : []),
    ),
  );
  return (await Promise.all(lacked)).flat();
}

/** SQS may call a queue missing that the role may not look up. A role that may list queues can tell which it is. */
async function examineMissing(sqs: SQSClient, name: string): Promise<Finding> {
  const listed = await sqs.send(new ListQueuesCommand({ QueueNamePrefix: name })).catch(() => null);
  if (listed?.QueueUrls?.some((url) => url.endsWith(`/${name}`))) return fault(lookupDenied(name), GRANT);
  return risk(
    `Queue ${name} doesn't exist yet${listed ? '' : ', or Annals lacks the permission sqs:GetQueueUrl on it'}`,
    'Annals creates it if it has sqs:CreateQueue. If it should be there, check AWS_RESOURCE_PREFIX, AWS_REGION and the permissions',
  );
}

export async function examineSqs(settings: Settings): Promise<Finding[]> {
  const sqs = await sqsClient(settings);
  const name = buildQueueName(settings.AWS_RESOURCE_PREFIX);
  let action = 'GetQueueUrl';
  try {
    const { QueueUrl = '' } = await sqs.send(new GetQueueUrlCommand({ QueueName: name }));
    action = 'GetQueueAttributes';
    const { Attributes = {} } = await sqs.send(new GetQueueAttributesCommand({ QueueUrl, AttributeNames: ['All'] }));
    return [ok(`Queue ${name} is there`), ...examineAttributes(name, Attributes), ...(await lackedOn(sqs, QueueUrl))];
  } catch (error) {
    if (error instanceof QueueDoesNotExist) return [await examineMissing(sqs, name)];
    if (isDenial(error)) return [lacks(action)];
    throw new Outage(explain(error));
  } finally {
    sqs.destroy();
  }
}
