import { randomBytes } from 'node:crypto';
import type { Intake } from '@annals/ingest';
import { connectNats } from '@annals/nats';
import { Outage, type Settings } from '@annals/runtime';
import { AckPolicy, DeliverPolicy, type JetStreamManager, jetstreamManager, RetentionPolicy } from '@nats-io/jetstream';
import { type NatsConnection, nanos } from '@nats-io/transport-node';
import { discover, type Feed } from './discovery.ts';
import { FRAMING_BYTES, PULL_BYTES, pull } from './pull.ts';

/** The server deletes the consumer of a rewind that has been gone for this long. */
const IDLE_NANOS = nanos(10 * 60_000);

/** Reads through a consumer of its own. That takes no acks, so all that it has sent is counted against what came. */
async function rereadFeed(
  nats: NatsConnection,
  manager: JetStreamManager,
  feed: Feed,
  from: number,
  intake: Intake<unknown>,
): Promise<void> {
  const { config, state } = feed.stream;
  const consumer = `${feed.consumer}-rewind-${randomBytes(4).toString('hex')}`;
  await manager.consumers.add(config.name, {
    name: consumer,
    filter_subject: feed.filter,
    deliver_policy: DeliverPolicy.StartTime,
    opt_start_time: new Date(from).toISOString(),
    ack_policy: AckPolicy.None,
    inactive_threshold: Math.min(config.consumer_limits?.inactive_threshold || IDLE_NANOS, IDLE_NANOS),
  });
  async function standing(): Promise<{ isAtEnd: boolean; sent: number }> {
    const { num_pending: pending, delivered } = await manager.consumers.info(config.name, consumer);
    return { isAtEnd: pending === 0 || delivered.stream_seq >= state.last_seq, sent: delivered.consumer_seq };
  }

  let [received, isAtEnd] = [0, false];
  const counting: Intake<string> = {
    signal: intake.signal,
    async room() {
      if (!(await intake.room())) return false;
      ({ isAtEnd } = await standing());
      return !isAtEnd;
    },
    accept(arrival) {
      received++;
      intake.accept(arrival);
    },
  };
  try {
    const maxBytes = Math.max(PULL_BYTES, (nats.info?.max_payload ?? 0) + FRAMING_BYTES);
    await pull(nats, { ...feed, consumer }, () => maxBytes, counting, intake.signal);
    if ((await standing()).sent !== received || !isAtEnd)
      throw new Outage(`The reading of stream ${config.name} broke off. Run this again`);
  } finally {
    await manager.consumers.delete(config.name, consumer).catch(() => {});
  }
}

function gapsIn({ stream: { config, state } }: Feed, from: number): string[] {
  if (config.retention === RetentionPolicy.Interest) return [`Stream ${config.name} keeps no message that was acked`];
  if (state.first_seq <= 1) return [];
  if (state.messages === 0) return [`Stream ${config.name} has dropped all of its messages`];
  const first = new Date(state.first_ts);
  return first.getTime() > from ? [`Stream ${config.name} has dropped all before ${first.toISOString()}`] : [];
}

export async function rereadNats(settings: Settings, from: number, intake: Intake<unknown>): Promise<string[]> {
  const nats = await connectNats(settings);
  try {
    const manager = await jetstreamManager(nats);
    const { feeds, faults } = await discover(manager, settings.ANNALS_NATS_SUBJECTS, settings.ANNALS_NATS_CONSUMER);
    for (const feed of feeds) await rereadFeed(nats, manager, feed, from, intake);
    return [...faults.map(({ what }) => what), ...new Set(feeds.flatMap((feed) => gapsIn(feed, from)))];
  } finally {
    await nats.close();
  }
}
