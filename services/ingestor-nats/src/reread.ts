import { randomBytes } from 'node:crypto';
import type { MessageSink } from '@annals/ingest';
import { apiPrefixOf, connectNats, managerFor } from '@annals/nats';
import { Outage, type Settings } from '@annals/runtime';
import { AckPolicy, DeliverPolicy, type JetStreamManager, RetentionPolicy } from '@nats-io/jetstream';
import { nanos } from '@nats-io/transport-node';
import { discover, type Feed } from './discovery.ts';
import { type PullContext, pull } from './pull.ts';
import { PullBudget } from './pull-budget.ts';

/** The server deletes the consumer of a rewind that has been gone for this long. */
const IDLE_NANOS = nanos(10 * 60_000);

/** Reads through a consumer of its own. That takes no acks, so all that it has sent is counted against what came. */
async function rereadFeed(
  context: PullContext,
  manager: JetStreamManager,
  feed: Feed,
  from: number,
  sink: MessageSink<unknown>,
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
  const counting: MessageSink<string> = {
    signal: sink.signal,
    async waitForCapacity() {
      if (!(await sink.waitForCapacity())) return false;
      ({ isAtEnd } = await standing());
      return !isAtEnd;
    },
    accept(arrival) {
      received++;
      sink.accept(arrival);
    },
  };
  try {
    await pull(context, { ...feed, consumer }, counting, sink.signal);
    if ((await standing()).sent !== received || !isAtEnd)
      throw new Outage(`The reading of stream ${config.name} broke off. Run this again`);
  } finally {
    await manager.consumers.delete(config.name, consumer).catch(() => {});
  }
}

function gapsIn({ stream: { config, state, created } }: Feed, from: number): string[] {
  if (config.retention === RetentionPolicy.Interest) return [`Stream ${config.name} keeps no message that was acked`];
  const gaps: string[] = [];
  const [made, first] = [new Date(created), new Date(state.first_ts)];
  if (state.first_seq > 1 && state.messages === 0) gaps.push('has dropped all of its messages');
  else if (state.first_seq > 1 && first.getTime() > from) gaps.push(`has dropped all before ${first.toISOString()}`);
  else if (made.getTime() > from) gaps.push(`was created only at ${made.toISOString()}`);
  if (state.num_deleted > 0) gaps.push(`has dropped ${state.num_deleted} from among its messages`);
  return gaps.map((gap) => `Stream ${config.name} ${gap}`);
}

export async function rereadNats(settings: Settings, from: number, sink: MessageSink<unknown>): Promise<string[]> {
  const nats = await connectNats(settings);
  try {
    const manager = await managerFor(nats, settings);
    const { feeds, faults } = await discover(manager, settings.ANNALS_NATS_SUBJECTS, settings.ANNALS_NATS_CONSUMER);
    if (feeds.length === 0) throw new Outage('No stream that can be read holds any of ANNALS_NATS_SUBJECTS');
    // The feeds are read one after another, so each has the whole budget.
    const context = { nats, apiPrefix: apiPrefixOf(settings), budget: new PullBudget(nats.info?.max_payload, () => 1) };
    for (const feed of feeds) await rereadFeed(context, manager, feed, from, sink);
    return [...faults.map(({ what }) => what), ...new Set(feeds.flatMap((feed) => gapsIn(feed, from)))];
  } finally {
    await nats.close();
  }
}
