// Notices messages that left a stream unread. The server moves a consumer past them and says nothing, so each
// consumer's description holds a mark of how things stood, which outlasts every process of Annals.
import type { MessageLoss } from '@annals/ingest';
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

/** What was waiting at the mark, has left the stream since, and was never delivered. New arrivals can't hide these. */
function overtaken(before: Mark, { state }: StreamInfo, { delivered }: ConsumerInfo): number {
  return state.first_seq > before.sequence ? before.accounted - delivered.consumer_seq : 0;
}

/** A mark stays until it would hide a loss or, in a stream that is read in part, until what waited then has been delivered. */
function isOutdated(before: Mark, now: Mark, { delivered }: ConsumerInfo, all: boolean): boolean {
  if (all) return now.sequence - now.accounted < before.sequence - before.accounted;
  return delivered.consumer_seq >= before.accounted && describeConsumer(now) !== describeConsumer(before);
}

/**
 * Checks one consumer against its mark, and moves the mark on. A connection's first survey says how many the
 * consumer had delivered before this process pulled any.
 */
export async function surveyFeed(
  manager: JetStreamManager,
  feed: Feed,
  deliveredAtAttach: number | null,
  lost: (loss: MessageLoss) => void,
): Promise<ConsumerInfo> {
  const { consumer, filter } = feed;
  const { name } = feed.stream.config;
  // Reading the stream before the consumer never overstates a loss. Nor does a mark read the other way round.
  const stream = await manager.streams.info(name);
  let info = await manager.consumers.info(name, consumer);
  const all = takesAll(stream, filter);
  const before = markIn(info);
  let count = 0;
  if (before) {
    const surelyLost = (): number =>
      Math.max(missing(before, markOf(stream, info), all), all ? 0 : overtaken(before, stream, info), 0);
    if (surelyLost() > 0) {
      await pause(CATCH_UP_MS);
      info = await manager.consumers.info(name, consumer);
    }
    const isStalled = info.num_pending > 0 && info.delivered.consumer_seq <= before.accounted;
    const delivered = deliveredAtAttach ?? (isStalled ? info.delivered.consumer_seq : null);
    count = surelyLost() + (delivered === null || all ? 0 : Math.max(unseen(before, delivered, stream), 0));
    const sentence =
      count === surelyLost()
        ? `Stream ${name} dropped at least ${count} of its messages unread, by a purge or a limit`
        : `Stream ${name} dropped ${count} of its messages while Annals wasn't reading, and any may have been for ${filter}`;
    const key = `${name} ${consumer} ${info.created} ${describeConsumer(before)}`;
    if (count > 0) lost({ key, address: filter, count, description: sentence });
  }

  const mark = markOf(await manager.streams.info(name), info);
  if (!before || count > 0 || isOutdated(before, mark, info, all)) {
    await manager.consumers.update(name, consumer, { description: describeConsumer(mark) });
  }
  return info;
}
