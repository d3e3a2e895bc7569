// Notices messages that left a stream unread. The server moves a consumer past them and says nothing, so each
// consumer's description holds a mark of how things stood, which outlasts every process of Annals.
import type { Loss } from '@annals/ingest';
import { pause } from '@annals/runtime';
import { type ConsumerInfo, type JetStreamManager, RetentionPolicy, type StreamInfo } from '@nats-io/jetstream';
import type { Feed } from './discovery.ts';
import { covers } from './subjects.ts';

/** A consumer learns of a new message a moment after its stream does. */
const CATCH_UP_MS = 300;

interface Mark {
  /** The stream's last sequence. */
  sequence: number;
  /** How many messages the consumer has delivered or has yet to. It only grows, unless some are dropped. */
  accounted: number;
  /** How many the stream no longer holds. */
  removed: number;
}

function describeConsumer({ sequence, accounted, removed }: Mark): string {
  return `Annals audit log. Seen: sequence ${sequence}, accounted ${accounted}, removed ${removed}`;
}

function markIn({ config }: ConsumerInfo): Mark | null {
  const [sequence, accounted, removed] = (config.description?.match(/\d+/g) ?? []).map(Number);
  return sequence === undefined || accounted === undefined || removed === undefined
    ? null
    : { sequence, accounted, removed };
}

function markOf({ state }: StreamInfo, { delivered, num_pending }: ConsumerInfo): Mark {
  return {
    sequence: state.last_seq,
    accounted: delivered.consumer_seq + num_pending,
    removed: state.last_seq - state.messages,
  };
}

/** Whether every message of the stream is the consumer's, so that each new sequence must be accounted for. */
function takesAll({ config }: StreamInfo, filter: string): boolean {
  const isCopy = config.mirror || config.sources?.length || config.subject_transform;
  return !isCopy && (config.subjects ?? []).every((subject) => covers(filter, subject));
}

/** Redeliveries count as accounted, and can hide as many losses. So this is the least that was lost. */
function missing(before: Mark, now: Mark, all: boolean): number {
  const owed = all ? now.sequence - before.sequence : 0;
  return Math.min(owed - (now.accounted - before.accounted), now.removed - before.removed);
}

/** Messages that came and went while nothing looked. In a stream that is read in part, they may have been anyone's. */
function unseen(before: Mark, delivered: number, { config, state }: StreamInfo): number {
  if (config.retention !== RetentionPolicy.Limits || config.mirror) return 0;
  return state.first_seq - 1 - before.sequence - Math.max(delivered - before.accounted, 0);
}

/**
 * Checks one consumer against its mark, moves the mark on, and returns how many messages are unsettled.
 * A connection's first survey says how many the consumer had delivered before this process pulled any.
 */
export async function surveyFeed(
  manager: JetStreamManager,
  {
    stream: {
      config: { name },
    },
    consumer,
    filter,
  }: Feed,
  deliveredAtAttach: number | null,
  lost: (loss: Loss) => void,
): Promise<number> {
  // Reading the stream before the consumer never overstates a loss. Nor does a mark read the other way round.
  const stream = await manager.streams.info(name);
  let info = await manager.consumers.info(name, consumer);
  const all = takesAll(stream, filter);
  const before = markIn(info);
  let count = 0;
  if (before) {
    if (missing(before, markOf(stream, info), all) > 0) {
      await pause(CATCH_UP_MS);
      info = await manager.consumers.info(name, consumer);
    }
    const now = markOf(stream, info);
    const surely = missing(before, now, all);
    count = Math.max(surely, deliveredAtAttach !== null && !all ? unseen(before, deliveredAtAttach, stream) : 0);
    const sentence =
      count === surely
        ? `Stream ${name} dropped at least ${count} of its messages unread, by a purge or a limit`
        : `Stream ${name} dropped ${count} of its messages while Annals was away, and any may have been for ${filter}`;
    if (count > 0)
      lost({
        key: `${name} ${consumer} ${info.created} ${describeConsumer(before)}`,
        address: filter,
        count,
        sentence,
      });
  }

  const mark = markOf(await manager.streams.info(name), info);
  const slack = ({ sequence, accounted }: Mark): number => sequence - accounted;
  const hasMoved = before && (all ? slack(mark) < slack(before) : describeConsumer(mark) !== describeConsumer(before));
  if (!before || count > 0 || hasMoved)
    await manager.consumers.update(name, consumer, { description: describeConsumer(mark) });
  return info.num_pending + info.num_ack_pending;
}
