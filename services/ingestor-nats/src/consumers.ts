import {
  AckPolicy,
  type ConsumerInfo,
  DeliverPolicy,
  JetStreamApiCodes,
  JetStreamApiError,
  type JetStreamManager,
} from '@nats-io/jetstream';
import { nanos } from '@nats-io/transport-node';
import type { Feed } from './discovery.ts';
import { surveyFeed } from './losses.ts';

/** It caps what all processes hold together, so it must leave each room for its batches. */
const MAX_ACK_PENDING = 200_000;

const PAST_ACK_PENDING_LIMIT = 10121;

/** The server, the account and the stream may each have a lower cap. A refusal names one at a time. */
function addWithinLimits(add: (most: number) => Promise<ConsumerInfo>, most: number): Promise<ConsumerInfo> {
  return add(most).catch((error: unknown) => {
    const isCapped = error instanceof JetStreamApiError && error.code === PAST_ACK_PENDING_LIMIT;
    const limit = isCapped ? Number(/\d+$/.exec(error.message)?.[0]) : most;
    if (limit < most) return addWithinLimits(add, limit);
    throw error;
  });
}

/**
 * Creates the feed's consumer, also after someone deleted it, and keeps its ack wait as the setting says. A consumer
 * inherits its stream's `inactive_threshold`, and would keep it after the stream's was raised or removed.
 */
export async function ensureConsumer(manager: JetStreamManager, feed: Feed, ackWaitMs: number): Promise<ConsumerInfo> {
  const stream = feed.stream.config.name;
  const ack_wait = nanos(ackWaitMs);
  try {
    const info = await manager.consumers.info(stream, feed.consumer);
    const inactive_threshold = feed.stream.config.consumer_limits?.inactive_threshold ?? 0;
    const expiresEarly = (info.config.inactive_threshold || inactive_threshold) !== inactive_threshold;
    return info.config.ack_wait === ack_wait && !expiresEarly
      ? info
      : await manager.consumers.update(stream, feed.consumer, { ack_wait, inactive_threshold });
  } catch (error) {
    if (!(error instanceof JetStreamApiError && error.code === JetStreamApiCodes.ConsumerNotFound)) throw error;
  }
  const add = (most: number): Promise<ConsumerInfo> =>
    manager.consumers.add(stream, {
      durable_name: feed.consumer,
      description: 'Annals audit log',
      filter_subject: feed.filter,
      deliver_policy: DeliverPolicy.All,
      // With AckPolicy.All, one process's ack would cover messages that another still holds.
      ack_policy: AckPolicy.Explicit,
      ack_wait,
      max_deliver: -1,
      max_ack_pending: most,
    });
  const info = await addWithinLimits(add, MAX_ACK_PENDING);
  // Its first mark is made before anything can be dropped unnoticed.
  await surveyFeed(manager, feed, null, () => {});
  return info;
}
