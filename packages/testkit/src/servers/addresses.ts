// How a test finds the shared servers: each server's address is in an environment variable.
import { UnavailableError } from './install.ts';

export const ADDRESS_VARIABLES = {
  nats: 'TEST_NATS_URL',
  kafka: 'TEST_KAFKA_BROKERS',
  sqs: 'TEST_SQS_ENDPOINT',
  postgres: 'TEST_POSTGRES_URL',
  clickhouse: 'TEST_CLICKHOUSE_URL',
} as const;

export type ServerName = keyof typeof ADDRESS_VARIABLES;

/** A suite passes the servers that it needs, and is skipped if this returns true. */
export function lacks(...names: ServerName[]): boolean {
  return names.some((name) => !process.env[ADDRESS_VARIABLES[name]]);
}

export function getServerAddress(name: ServerName): string {
  const address = process.env[ADDRESS_VARIABLES[name]];
  if (!address)
    throw new UnavailableError(`${ADDRESS_VARIABLES[name]} is not set. Run this under scripts/with-servers`);
  return address;
}
