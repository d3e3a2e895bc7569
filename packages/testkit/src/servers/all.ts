// Starts the servers that all live tests share, in containers if Docker is available and as local processes if not.
import { ADDRESS_VARIABLES, type ServerName } from './addresses.ts';
import { startClickHouse } from './clickhouse.ts';
import { UnavailableError } from './install.ts';
import { startKafka } from './kafka.ts';
import { startNats } from './nats.ts';
import { startPostgres } from './postgres.ts';
import type { Server } from './program.ts';
import { AWS_ENV, startSqs } from './sqs.ts';

const LOCAL_STARTERS: Record<ServerName, () => Promise<Server>> = {
  nats: startNats,
  kafka: startKafka,
  sqs: startSqs,
  postgres: startPostgres,
  clickhouse: startClickHouse,
};

const NAMES = Object.keys(ADDRESS_VARIABLES) as ServerName[];

export interface Servers extends AsyncDisposable {
  /** The servers' addresses, and the variables that keep the AWS SDK from contacting AWS. */
  env: Record<string, string>;
  /** A message for each server that isn't available, which says how to install it. */
  missing: string[];
}

/** Returns the servers that `TEST_SERVERS` names, or all of them if it isn't set. */
export function wantedServers(): ServerName[] {
  const named = (process.env.TEST_SERVERS ?? '').toLowerCase().match(/[^\s,]+/g) ?? NAMES;
  const unknown = named.find((name) => !Object.hasOwn(ADDRESS_VARIABLES, name));
  if (unknown) throw new UnavailableError(`TEST_SERVERS names "${unknown}". The servers are ${NAMES.join(', ')}`);
  return NAMES.filter((name) => named.includes(name));
}

export async function startServers(names: readonly ServerName[]): Promise<Servers> {
  const containers = names.length === 0 || process.env.TEST_DOCKER === 'false' ? null : await import('./containers.ts');
  const inDocker = (await containers?.isDockerAvailable()) ? containers : null;
  const start = (name: ServerName): Promise<Server> => inDocker?.startContainer(name) ?? LOCAL_STARTERS[name]();

  await using running = new AsyncDisposableStack();
  const env: Record<string, string> = { ...AWS_ENV };
  const missing: string[] = [];
  const outcomes = await Promise.allSettled(
    names.map(async (name) => {
      try {
        env[ADDRESS_VARIABLES[name]] = running.use(await start(name)).address;
      } catch (error) {
        if (!(error instanceof UnavailableError)) throw error;
        missing.push(`No ${name} server. ${error.message}`);
      }
    }),
  );
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  const kept = running.move();
  return { env, missing, [Symbol.asyncDispose]: () => kept.disposeAsync() };
}
