import { startClickHouse } from './clickhouse.ts';
import { Unavailable } from './install.ts';
import { startKafka } from './kafka.ts';
import { startNats } from './nats.ts';
import { startPostgres } from './postgres.ts';
import type { Server } from './program.ts';
import { AWS_ENV, startSqs } from './sqs.ts';

export const SERVERS = {
  nats: { variable: 'TEST_NATS_URL', start: startNats },
  kafka: { variable: 'TEST_KAFKA_BROKERS', start: startKafka },
  sqs: { variable: 'TEST_SQS_ENDPOINT', start: startSqs },
  postgres: { variable: 'TEST_POSTGRES_URL', start: startPostgres },
  clickhouse: { variable: 'TEST_CLICKHOUSE_URL', start: startClickHouse },
} as const;

export type ServerName = keyof typeof SERVERS;

const NAMES = Object.keys(SERVERS) as ServerName[];

export interface Servers extends AsyncDisposable {
  /** Their addresses, and what keeps the AWS SDK local. */
  env: Record<string, string>;
  /** For each that couldn't be had, how to get it. */
  missing: string[];
}

/** Those that `TEST_SERVERS` names, or else all. */
export function wantedServers(): ServerName[] {
  const named = (process.env.TEST_SERVERS ?? '').toLowerCase().match(/[^\s,]+/g) ?? NAMES;
  const unknown = named.find((name) => !Object.hasOwn(SERVERS, name));
  if (unknown) throw new Unavailable(`TEST_SERVERS names "${unknown}". The servers are ${NAMES.join(', ')}`);
  return NAMES.filter((name) => named.includes(name));
}

export async function startServers(names: readonly ServerName[]): Promise<Servers> {
  const containers = names.length === 0 || process.env.TEST_DOCKER === 'false' ? null : await import('./containers.ts');
  const inDocker = (await containers?.dockerAnswers()) ? containers : null;
  const start = (name: ServerName): Promise<Server> => inDocker?.startContainer(name) ?? SERVERS[name].start();

  await using running = new AsyncDisposableStack();
  const env: Record<string, string> = { ...AWS_ENV };
  const missing: string[] = [];
  const outcomes = await Promise.allSettled(
    names.map(async (name) => {
      try {
        env[SERVERS[name].variable] = running.use(await start(name)).address;
      } catch (error) {
        if (!(error instanceof Unavailable)) throw error;
        missing.push(`No ${name} server. ${error.message}`);
      }
    }),
  );
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  const kept = running.move();
  return { env, missing, [Symbol.asyncDispose]: () => kept.disposeAsync() };
}

/** Whether any of these servers is absent, so that a suite must be skipped. */
export function lacks(...names: ServerName[]): boolean {
  return names.some((name) => !process.env[SERVERS[name].variable]);
}

export function addressOf(name: ServerName): string {
  const address = process.env[SERVERS[name].variable];
  if (!address) throw new Unavailable(`${SERVERS[name].variable} is not set. Run this under scripts/with-servers`);
  return address;
}
