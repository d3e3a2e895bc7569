// Messages that wait on a bus, and how fast they leave it.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Bus, eventually, type NatsBus, natsBus, startNats, times } from '@annals/testkit';
import { asCloudEvent, subjectOf } from './data/messages.ts';
import { type Happening, happening } from './data/year.ts';
import { secondsFor } from './rounds.ts';
import { serve } from './served.ts';

/** The usual backlog. */
export const EVENTS = 300_000;

const A_PUBLISH = 5000;
const LOOK_EVERY_MS = 100;
const STUCK_MS = 60_000;

export interface Drain {
  /** Rows a second. */
  rate: number;
  /** The Node process's peak. The embedded stores are processes of their own. */
  megabytes: number;
}

/** Publishes a year of this many events, and gives their mean size. */
export async function publishYear(
  bus: { publish(messages: Buffer[], events: Happening[]): Promise<void> },
  count: number,
  as: (event: Happening) => Buffer,
): Promise<number> {
  let bytes = 0;
  for (let sent = 0; sent < count; sent += A_PUBLISH) {
    const events = times(Math.min(A_PUBLISH, count - sent), (at) => happening(sent + at, count));
    const messages = events.map((event) => as(event));
    for (const { length } of messages) bytes += length;
    await bus.publish(messages, events);
  }
  return Math.round(bytes / count);
}

export async function untilSettled(bus: Pick<Bus, 'unsettled'>): Promise<void> {
  let last = { left: Number.NaN, at: 0 };
  for (let left = await bus.unsettled(); left > 0; left = await bus.unsettled()) {
    if (left !== last.left) last = { left, at: performance.now() };
    assert.ok(performance.now() - last.at < STUCK_MS, `${left} messages are stuck`);
    await sleep(LOOK_EVERY_MS);
  }
}

/** Timed from when Annals listens until the bus has nothing left. The rows are then counted. */
export async function drained(bus: Pick<Bus, 'env' | 'unsettled'>, rows: number, folder?: string): Promise<Drain> {
  await using served = await serve(bus.env, folder);
  const seconds = await secondsFor(() => untilSettled(bus));
  const megabytes = await served.annals.peakMegabytes();
  await served.hasRows(rows);
  return { rate: rows / seconds, megabytes };
}

export interface NatsBacklog {
  bus: NatsBus;
  count: number;
  /** Of a message, on average. */
  bytes: number;
  /** It leaves the stream unread, for the next round. */
  drain(folder?: string): Promise<Drain>;
}

export async function natsBacklog(cleanUp: AsyncDisposableStack, count: number = EVENTS): Promise<NatsBacklog> {
  const bus = cleanUp.use(await natsBus(cleanUp.use(await startNats()).address));
  const { consumers, streams } = bus.manager;
  async function publish(messages: Buffer[], events: Happening[]): Promise<void> {
    for (const [at, event] of events.entries()) bus.nats.publish(subjectOf(bus, event), messages[at]);
    const last = (events.at(-1)?.number ?? 0) + 1;
    await eventually(async () => assert.equal((await streams.info(bus.stream)).state.messages, last));
  }
  return {
    bus,
    count,
    bytes: await publishYear({ publish }, count, asCloudEvent),
    async drain(folder) {
      const drain = await drained(bus, count, folder);
      for await (const { name } of consumers.list(bus.stream)) await consumers.delete(bus.stream, name);
      return drain;
    },
  };
}
