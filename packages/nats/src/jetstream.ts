import type { Settings } from '@annals/runtime';
import { type JetStreamManager, jetstreamManager } from '@nats-io/jetstream';
import type { NatsConnection } from '@nats-io/transport-node';

/**
 * Returns the prefix of every JetStream API subject. The API of another domain, such as a hub that is reached through a
 * leaf node, has a prefix of its own.
 */
export function getApiPrefix({ ANNALS_NATS_DOMAIN: domain }: Settings): string {
  return domain ? `$JS.${domain}.API` : '$JS.API';
}

/** Creates a manager without contacting the server. If the server has no JetStream, the manager's first call fails. */
export function createJetStreamManager(nats: NatsConnection, settings: Settings): Promise<JetStreamManager> {
  return jetstreamManager(nats, { apiPrefix: getApiPrefix(settings), checkAPI: false });
}
