import { unique } from '@annals/testkit';
import { AckPolicy, type Consumer } from '@nats-io/jetstream';
import { type NatsBacklog, untilSettled } from '../backlog.ts';
import { secondsFor } from '../rounds.ts';

export const ACK_EVERY = 1000;
export const PULL = { max_messages: 10 * ACK_EVERY };

/** Messages a second, for a new consumer of the whole backlog. */
export async function consumed(
  { bus, count }: NatsBacklog,
  ack_policy: AckPolicy,
  work: (consumer: Consumer) => Promise<void>,
): Promise<number> {
  const durable_name = unique('baseline');
  await bus.manager.consumers.add(bus.stream, { durable_name, ack_policy, max_ack_pending: -1 });
  const consumer = await bus.jetstream.consumers.get(bus.stream, durable_name);
  const seconds = await secondsFor(() => work(consumer));
  await untilSettled(bus);
  await consumer.delete();
  return count / seconds;
}

/** A consumer that only acks, in groups. */
export function acksOnly(backlog: NatsBacklog): Promise<number> {
  return consumed(backlog, AckPolicy.All, async (consumer) => {
    const done = Promise.withResolvers<unknown>();
    const messages = await consumer.consume({
      ...PULL,
      callback(message) {
        if (message.seq === backlog.count) done.resolve(message.ackAck());
        else if (message.seq % ACK_EVERY === 0) message.ack();
      },
    });
    await done.promise;
    messages.stop();
  });
}
