import {
  AckPolicy,
  type ConsumerInfo,
  DeliverPolicy,
  JetStreamApiCodes,
  JetStreamApiError,
  type JetStreamManager,
} from '@nats-io/jetstream';
import { nanos } from '@nats-io/transport-node';
import type { ConsumerSpec } from './discovery.ts';
import { checkForLosses } from './losses.ts';

/** A consumer's limit on unacked messages applies to all processes together, so it must fit the batches of each. */
const MAX_ACK_PENDING = 200_000;

/** JetStream's error code for a `max_ack_pending` that exceeds a limit. */
const ACK_PENDING_TOO_HIGH_CODE = 10121;

/**
 * Adds a consumer with the highest `max_ack_pending` that is allowed. The server, the account and the stream may each
 * set a lower limit, and an error names only one limit, so this may take several tries.
 */
function addWithinLimits(
  add: (maxAckPending: number) => Promise<ConsumerInfo>,
  maxAckPending: number,
): Promise<ConsumerInfo> {
  return add(maxAckPending).catch((error: unknown) => {
    const isCapped = error instanceof JetStreamApiError && error.code === ACK_PENDING_TOO_HIGH_CODE;
    const limit = isCapped ? Number(/\d+$/.exec(error.message)?.[0]) : maxAckPending;
    if (limit < maxAckPending) return addWithinLimits(add, limit);
    throw error;
  });
}

/**
 * Creates the durable consumer if it doesn't exist, for example because someone deleted it. If it exists, this keeps
 * its ack wait equal to the setting. It also updates the `inactive_threshold`: a consumer inherits that from its
 * stream, and would keep the old value after the stream's was raised or removed.
 */
export async function ensureConsumer(
  manager: JetStreamManager,
  spec: ConsumerSpec,
  ackWaitMs: number,
): Promise<ConsumerInfo> {
  const stream = spec.stream.config.name;
  const ack_wait = nanos(ackWaitMs);
  try {
    const info = await manager.consumers.info(stream, spec.consumerName);
    const inactive_threshold = spec.stream.config.consumer_limits?.inactive_threshold ?? 0;
    const expiresEarly = (info.config.inactive_threshold || inactive_threshold) !== inactive_threshold;
    return info.config.ack_wait === ack_wait && !expiresEarly
      ? info
      : await manager.consumers.update(stream, spec.consumerName, { ack_wait, inactive_threshold });
  } catch (error) {
    if (!(error instanceof JetStreamApiError && error.code === JetStreamApiCodes.ConsumerNotFound)) throw error;
  }
  const add = (maxAckPending: number): Promise<ConsumerInfo> =>
    manager.consumers.add(stream, {
      durable_name: spec.consumerName,
      description: 'Annals audit log',
      filter_subject: spec.filter,
      deliver_policy: DeliverPolicy.All,
      // With AckPolicy.All, one process's ack would cover messages that another still holds.
      ack_policy: AckPolicy.Explicit,
      ack_wait,
      max_deliver: -1,
      max_ack_pending: maxAckPending,
    });
  const info = await addWithinLimits(add, MAX_ACK_PENDING);
  // Save the consumer's first snapshot at once, so that messages which are dropped from here on are noticed.
  await checkForLosses(manager, spec, null, () => {});
  return info;
}
