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

/** Creates the feed's consumer, also after someone deleted it, and keeps its ack wait as the setting says. */
export async function ensureConsumer(manager: JetStreamManager, feed: Feed, ackWaitMs: number): Promise<ConsumerInfo> {
  const { name: stream, consumer_limits: limits } = feed.stream.config;
  const ack_wait = nanos(ackWaitMs);
  try {
    const info = await manager.consumers.info(stream, feed.consumer);
    return info.config.ack_wait === ack_wait
      ? info
      : await manager.consumers.update(stream, feed.consumer, { ack_wait });
  } catch (error) {
    if (!(error instanceof JetStreamApiError && error.code === JetStreamApiCodes.ConsumerNotFound)) throw error;
  }
  const info = await manager.consumers.add(stream, {
    durable_name: feed.consumer,
    description: 'Annals audit log',
    filter_subject: feed.filter,
    deliver_policy: DeliverPolicy.All,
    // With AckPolicy.All, one process's ack would cover messages that another still holds.
    ack_policy: AckPolicy.Explicit,
    ack_wait,
    max_deliver: -1,
    max_ack_pending: Math.min(limits?.max_ack_pending || MAX_ACK_PENDING, MAX_ACK_PENDING),
  });
  // Its first mark is made before anything can be dropped unnoticed.
  await surveyFeed(manager, feed, null, () => {});
  return info;
}
