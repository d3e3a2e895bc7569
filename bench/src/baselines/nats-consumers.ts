import { unique } from '@annals/testkit';
import { AckPolicy, type Consumer } from '@nats-io/jetstream';
import { type NatsBacklog, untilSettled } from '../backlog.ts';
import { measureSeconds } from '../rounds.ts';

export const ACK_EVERY = 1000;
export const PULL = { max_messages: 10 * ACK_EVERY };

/** Lets `work` read the whole backlog through a new consumer, and returns the messages read per second. */
export async function measureConsumer(
  { bus, count }: NatsBacklog,
  ack_policy: AckPolicy,
  work: (consumer: Consumer) => Promise<void>,
): Promise<number> {
  const durable_name = unique('baseline');
  await bus.manager.consumers.add(bus.stream, { durable_name, ack_policy, max_ack_pending: -1 });
  const consumer = await bus.jetstream.consumers.get(bus.stream, durable_name);
  const seconds = await measureSeconds(() => work(consumer));
  await untilSettled(bus);
  await consumer.delete();
  return count / seconds;
}

/** Measures a consumer that stores nothing, and acks once for every `ACK_EVERY` messages. */
export function measureAcksOnly(backlog: NatsBacklog): Promise<number> {
  return measureConsumer(backlog, AckPolicy.All, async (consumer) => {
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
