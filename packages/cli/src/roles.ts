import { type Settings, StartError } from '@annals/runtime';

export const ROLES = [
  'storage',
  'query',
  'worker',
  'ingestor-nats',
  'ingestor-kafka',
  'ingestor-sqs',
  'ingestor-outbox',
] as const;

export type Role = (typeof ROLES)[number];

/** Each ingestor role, with the setting that turns it on. */
const INGESTOR_SETTINGS = [
  ['ingestor-nats', 'ANNALS_NATS_URL'],
  ['ingestor-kafka', 'ANNALS_KAFKA_BROKERS'],
  ['ingestor-sqs', 'ANNALS_SQS_ENABLED'],
  ['ingestor-outbox', 'ANNALS_OUTBOX_URL'],
] as const;

/** Returns the roles that were named, or else storage, query, worker and each ingestor whose bus is set. */
export function chooseRoles(named: readonly Role[], settings: Settings): Set<Role> {
  if (named.length === 0) {
    return new Set([
      'storage',
      'query',
      'worker',
      ...INGESTOR_SETTINGS.filter(([, setting]) => settings[setting]).map(([role]) => role),
    ]);
  }
  for (const [role, setting] of INGESTOR_SETTINGS) {
    // SQS has no address to set, so naming its role is enough.
    if (role !== 'ingestor-sqs' && named.includes(role) && !settings[setting]) {
      throw new StartError(`${setting} must be set for the role ${role}`);
    }
  }
  const hasServers = settings.ANNALS_CLICKHOUSE_URL && settings.ANNALS_POSTGRES_URL;
  if (named.includes('worker') && !named.includes('storage') && !named.includes('query') && !hasServers) {
    // Only one process can use the embedded stores, so this worker would begin an empty log of its own.
    throw new StartError(
      'ANNALS_CLICKHOUSE_URL and ANNALS_POSTGRES_URL must be set for a worker in a process of its own. With embedded stores, run `annals serve storage query worker`',
    );
  }
  return new Set(named);
}
