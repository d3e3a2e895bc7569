import { hash } from 'node:crypto';
import { readSettings } from '@annals/runtime';
import { AWS_ENV, awsStandIn } from '@annals/testkit';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { examineSqs, sqsSource } from './index.ts';

const HOUR_MS = 3_600_000;
const QueueUrl = 'http://127.0.0.1/000000000000/audi-audit_log_command';
const refusal = (code) => () => ({ __type: `com.amazonaws.sqs#${code}` });
const withAttributes = (Attributes) => ({ GetQueueAttributes: () => ({ Attributes }) });

/** Each action answers with what its function gives, and any other succeeds. */
async function sqsWith(actions) {
  const standIn = await awsStandIn(({ headers }, body) => {
    const answer = actions[headers['x-amz-target'].split('.')[1]]?.(JSON.parse(body)) ?? { QueueUrl };
    return [answer.__type ? 400 : 200, JSON.stringify(answer)];
  });
  return { ...standIn, settings: readSettings(standIn.env) };
}

/** Receives once. */
async function receiptsFrom(connection) {
  const receipts = [];
  const waitForCapacity = async () => receipts.length === 0;
  await connection.receive({ waitForCapacity, accept: ({ ackHandle }) => receipts.push(ackHandle) });
  return receipts;
}

describe('against the limits of SQS', () => {
  beforeEach(() => {
    for (const [name, value] of Object.entries(AWS_ENV)) vi.stubEnv(name, value);
  });
  afterEach(() => vi.unstubAllEnvs().useRealTimers());

  const hidden = { GetQueueUrl: refusal('QueueDoesNotExist') };

  test.for([
    ['a key of your own', withAttributes({ KmsMasterKeyId: 'alias/audit' }), /^risk .*alias\/audit.*kms:Decrypt/],
    ['a small MaximumMessageSize', withAttributes({ MaximumMessageSize: '262144' }), /^risk .*over 262144 bytes/],
    ['a low redrive limit', withAttributes({ RedrivePolicy: '{"maxReceiveCount":3}' }), /^risk .*12 h.*after 36 h/],
    ['a high redrive limit', withAttributes({ RedrivePolicy: '{"maxReceiveCount":10}' }), /^ok .*12 h.*after 120 h/],
    ['a hidden queue', { ...hidden, ListQueues: () => ({ QueueUrls: [QueueUrl] }) }, /^fault .*sqs:GetQueueUrl/],
    ['a missing queue', { ...hidden, ListQueues: () => ({ QueueUrls: [`${QueueUrl}2`] }) }, /^risk .*exist yet$/],
    [
      'a queue that may be either',
      { ...hidden, ListQueues: refusal('AccessDenied') },
      /^risk .*, or .*sqs:GetQueueUrl/,
    ],
  ])('doctor names %s', async ([, actions, finding]) => {
    using sqs = await sqsWith(actions);
    const findings = (await examineSqs(sqs.settings)).map(({ level, what }) => `${level} ${what}`);
    expect(findings.at(-1)).toMatch(finding);
  });

  test("doctor has nothing against AWS's own key, or messages of 1 MiB", async () => {
    using sqs = await sqsWith(withAttributes({ KmsMasterKeyId: 'alias/aws/sqs', MaximumMessageSize: '1048576' }));
    expect(await examineSqs(sqs.settings)).toMatchObject([{ level: 'ok' }]);
  });

  test.for([
    ['kms:Decrypt', { ReceiveMessage: refusal('KmsAccessDenied') }],
    ['kms:Decrypt', { ReceiveMessage: refusal('KMS.AccessDeniedException') }],
    ['sqs:GetQueueUrl', { ...hidden, CreateQueue: refusal('AccessDenied') }],
    ['sqs:GetQueueUrl', { ...hidden, CreateQueue: refusal('QueueNameExists') }],
  ])('the ingestor names a lack of %s (%#)', async ([permission, actions]) => {
    using sqs = await sqsWith(actions);
    const source = await sqsSource(sqs);
    expect(await source.connect().then(receiptsFrom).catch(source.explainError)).toContain(permission);
  });

  test('the ingestor keeps a message hidden for 12 hours, and then lets it go with no fault', async () => {
    vi.useFakeTimers({ toFake: ['performance'] });
    const done = [];
    // Each receipt is the time of its receive.
    const withinLimit =
      (action) =>
      ({ Entries }) => {
        const isLate = ({ ReceiptHandle, VisibilityTimeout = 0 }) =>
          performance.now() + VisibilityTimeout * 1000 - Number(ReceiptHandle) > 12 * HOUR_MS;
        for (const entry of Entries) if (!isLate(entry)) done.push(`${action} ${entry.ReceiptHandle / HOUR_MS}`);
        return {
          Failed: Entries.filter(isLate).map(({ Id }) => ({ Id, Code: 'InvalidParameterValue', SenderFault: true })),
        };
      };
    using sqs = await sqsWith({
      ReceiveMessage: () => ({
        Messages: [{ MessageId: 'm', Body: '{}', MD5OfBody: hash('md5', '{}'), ReceiptHandle: `${performance.now()}` }],
      }),
      ChangeMessageVisibilityBatch: withinLimit('hide'),
      DeleteMessageBatch: withinLimit('delete'),
    });
    const connection = await (await sqsSource(sqs)).connect();
    const receipts = await receiptsFrom(connection);
    vi.advanceTimersByTime(11 * HOUR_MS);
    await connection.keepAlive(receipts);
    receipts.push(...(await receiptsFrom(connection)));
    vi.advanceTimersByTime(2 * HOUR_MS);
    await connection.keepAlive(receipts);
    await connection.nack(receipts);
    await connection.ack(receipts);

    expect(done).toEqual(['hide 0', 'hide 11', 'hide 11', 'delete 11']);
  });
});
