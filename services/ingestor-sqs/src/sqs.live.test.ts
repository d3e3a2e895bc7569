import {
  Annals,
  audi,
  eventually,
  FaultyLink,
  freshStores,
  lacks,
  sqsBus,
  times,
  unique,
  uuidV7,
} from '@annals/testkit';
import { expectEachOnce } from '@annals/testkit/conformance';
import { GetQueueAttributesCommand, GetQueueUrlCommand } from '@aws-sdk/client-sqs';
import { describe, expect, test } from 'vitest';

describe.skipIf(lacks('sqs', 'clickhouse', 'postgres'))('the SQS ingestor', () => {
  test.each([unique('stage'), ''])(
    'creates its queue with 14 days of retention, under the prefix %j',
    async (prefix) => {
      await using stores = await freshStores();
      await using bus = await sqsBus();
      await using _annals = await Annals.ready({ ...stores.env, ...bus.env, AWS_RESOURCE_PREFIX: prefix });

      const QueueName = `${prefix && `${prefix}_`}audi-audit_log_command`;
      const { QueueUrl } = await bus.sqs.send(new GetQueueUrlCommand({ QueueName }));
      const { Attributes } = await bus.sqs.send(new GetQueueAttributesCommand({ QueueUrl, AttributeNames: ['All'] }));
      expect(Attributes.MessageRetentionPeriod).toBe('1209600');
    },
  );

  test('unwraps what SNS delivers, and logs the line that publishers look for', async () => {
    await using stores = await freshStores();
    await using bus = await sqsBus();
    async function sns(Action, parameters) {
      const response = await fetch(bus.env.AWS_ENDPOINT, {
        method: 'POST',
        body: new URLSearchParams({ Action, ...parameters }),
      });
      return response.text();
    }
    const TopicArn = /<TopicArn>(.*?)</.exec(await sns('CreateTopic', { Name: unique('topic') }))[1];
    const { Attributes } = await bus.sqs.send(
      new GetQueueAttributesCommand({ QueueUrl: bus.queueUrl, AttributeNames: ['All'] }),
    );
    await sns('Subscribe', { TopicArn, Protocol: 'sqs', Endpoint: Attributes.QueueArn });
    await sns('Publish', { TopicArn, Message: JSON.stringify(audi()) });
    await using annals = await Annals.start({ ...stores.env, ...bus.env });

    expect(await annals.untilEvents(1)).toMatchObject([{ eventId: uuidV7(1), resourceId: '77' }]);
    const line = expect.objectContaining({ msg: 'Stored audit log event', auditEventId: uuidV7(1) });
    await eventually(() => expect(annals.lines).toContainEqual(line));
  });

  test('has several receives under way at once', async () => {
    await using stores = await freshStores();
    await using bus = await sqsBus();
    await bus.publish(times(200, bus.message));
    await using link = await FaultyLink.to(bus.env.AWS_ENDPOINT);
    await using annals = await Annals.start({ ...stores.env, ...bus.env, AWS_ENDPOINT: link.address });
    await expectEachOnce(annals, bus, 200);

    // A connection carries one call at a time, and an idle one is used again.
    expect(link.connectionsThatSent('ReceiveMessage')).toBeGreaterThan(3);
  });
});
