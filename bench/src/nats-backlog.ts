import { type Env, type NatsBus, natsBus, startNats, times, unique } from '@annals/testkit';
import { AckPolicy } from '@nats-io/jetstream';
import { eventOf } from './events.ts';
import { comparison, type Drain, drained, median, type Result, type Round, secondsFor } from './measure.ts';

const EVENTS = 100_000;
const ROUNDS = 5;
const WANTED_RATIO = 0.1;
const ACK_EVERY = 1000;

/** The baseline: a consumer that only acks, in groups. */
async function ackOnly({ manager, jetstream, stream }: NatsBus): Promise<number> {
  const name = unique('baseline');
  await manager.consumers.add(stream, { durable_name: name, ack_policy: AckPolicy.All, max_ack_pending: -1 });
  const consumer = await jetstream.consumers.get(stream, name);
  const seconds = await secondsFor(async () => {
    for await (const message of await consumer.consume({ max_messages: 10 * ACK_EVERY })) {
      if (message.seq === EVENTS) return message.ackAck();
      if (message.seq % ACK_EVERY === 0) message.ack();
    }
    throw new Error('The baseline ended early');
  });
  await consumer.delete();
  return EVENTS / seconds;
}

/** It leaves the stream unread, for the next round. */
export async function natsToRows(bus: NatsBus, events: number, env: Env = {}): Promise<Drain> {
  const drain = await drained(bus, events, { ...env, ANNALS_NATS_ACK_WAIT_SECONDS: undefined });
  for await (const { name } of bus.manager.consumers.list(bus.stream))
    await bus.manager.consumers.delete(bus.stream, name);
  return drain;
}

export async function natsBacklog(): Promise<Result> {
  await using server = await startNats();
  await using bus = await natsBus(server.address);
  const events = times(EVENTS, eventOf);
  await bus.publish(events);
  const rounds: Round[] = [];
  for (let round = 1; round <= ROUNDS; round++) {
    console.error(`NATS backlog, round ${round} of ${ROUNDS}`);
    rounds.push({ baseline: await ackOnly(bus), ...(await natsToRows(bus, EVENTS)) });
  }
  const title = `A NATS backlog of ${EVENTS.toLocaleString('en')} CloudEvents of ${median(events.map((event) => event.length))} bytes`;
  return comparison(title, ['Annals', 'Acks only'], rounds, WANTED_RATIO);
}
