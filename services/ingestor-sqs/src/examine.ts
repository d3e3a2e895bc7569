import { queueName } from '@annals/formats/audi';
import { type Finding, fault, fine, Outage, risk, SAFE_RETENTION_HOURS, type Settings, spanOf } from '@annals/runtime';
import {
  ChangeMessageVisibilityCommand,
  DeleteMessageCommand,
  GetQueueAttributesCommand,
  GetQueueUrlCommand,
  QueueDoesNotExist,
  type SQSClient,
} from '@aws-sdk/client-sqs';
import { explain, isDenial, sqsClient } from './client.ts';

/** Each restart or crash with a message in hand uses up one receive. */
const SAFE_RECEIVES = 10;

const lacks = (action: string): Finding =>
  fault(`Annals lacks the permission sqs:${action}`, "Add it to the policy of Annals' role");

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

export async function examineSqs(settings: Settings): Promise<Finding[]> {
  const sqs = await sqsClient(settings);
  const name = queueName(settings.AWS_RESOURCE_PREFIX);
  let action = 'GetQueueUrl';
  try {
    const { QueueUrl = '' } = await sqs.send(new GetQueueUrlCommand({ QueueName: name }));
    action = 'GetQueueAttributes';
    const { Attributes = {} } = await sqs.send(new GetQueueAttributesCommand({ QueueUrl, AttributeNames: ['All'] }));
    const receives = Number(JSON.parse(Attributes.RedrivePolicy || '{}').maxReceiveCount);
    const keptMs = Number(Attributes.MessageRetentionPeriod) * 1000;
    return [
      fine(`Queue ${name} is there`),
      receives < SAFE_RECEIVES &&
        risk(
          `Queue ${name} has a redrive limit of ${receives}, so a few restarts in an outage move good messages off it`,
          `Raise maxReceiveCount to ${SAFE_RECEIVES} or more, or remove the redrive policy: Annals keeps its own dead letters`,
        ),
      keptMs < SAFE_RETENTION_HOURS * 3_600_000 &&
        risk(
          `Queue ${name} keeps messages only ${spanOf(keptMs)}, and drops them without a word`,
          'Raise MessageRetentionPeriod to 14 days',
        ),
      ...(await lackedOn(sqs, QueueUrl)),
    ].filter((finding) => finding !== false);
  } catch (error) {
    if (error instanceof QueueDoesNotExist) {
      return [
        risk(
          `Queue ${name} doesn't exist yet`,
          'Annals creates it if it has sqs:CreateQueue. If it should be there, check AWS_RESOURCE_PREFIX',
        ),
      ];
    }
    if (isDenial(error)) return [lacks(action)];
    throw new Outage(explain(error));
  } finally {
    sqs.destroy();
  }
}
