// Where JetStream's API is. That of another domain, such as a hub's seen from a leaf node, has subjects of its own.
import type { Settings } from '@annals/runtime';
import { type JetStreamManager, jetstreamManager } from '@nats-io/jetstream';
import type { NatsConnection } from '@nats-io/transport-node';

/** How the subject of every JetStream call begins. */
export function apiPrefixOf({ ANNALS_NATS_DOMAIN: domain }: Settings): string {
  return domain ? `$JS.${domain}.API` : '$JS.API';
}

/** This sends nothing. Where there is no JetStream, the manager's first call fails. */
export function managerFor(nats: NatsConnection, settings: Settings): Promise<JetStreamManager> {
  return jetstreamManager(nats, { apiPrefix: apiPrefixOf(settings), checkAPI: false });
}
