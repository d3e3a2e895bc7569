import assert from 'node:assert/strict';
import { unique } from '@annals/testkit';
import { AckPolicy, type ConsumerMessages } from '@nats-io/jetstream';
import { type NatsBacklog, untilSettled } from '../backlog.ts';
import { secondsFor } from '../rounds.ts';

export const ACK_EVERY = 1000;

/** Messages a second, for a new consumer of the whole backlog. */
export async function consumed(
  { bus, count }: NatsBacklog,
  ack_policy: AckPolicy,
  work: (messages: ConsumerMessages) => Promise<void>,
): Promise<number> {
  const durable_name = unique('baseline');
  await bus.manager.consumers.add(bus.stream, { durable_name, ack_policy, max_ack_pending: -1 });
  const consumer = await bus.jetstream.consumers.get(bus.stream, durable_name);
  const seconds = await secondsFor(async () => work(await consumer.consume({ max_messages: 10 * ACK_EVERY })));
  await untilSettled(bus);
  await consumer.delete();
  return count / seconds;
}

/** A consumer that only acks, in groups. */
export function acksOnly(backlog: NatsBacklog): Promise<number> {
  return consumed(backlog, AckPolicy.All, async (messages) => {
    for await (const message of messages) {
      if (message.seq === backlog.count) return void (await message.ackAck());
      if (message.seq % ACK_EVERY === 0) message.ack();
    }
    assert.fail('The messages ended early');
  });
}
