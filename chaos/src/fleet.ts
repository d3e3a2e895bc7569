import {
  Annals,
  annalsCommand,
  type Bus,
  FaultyLink,
  type Finished,
  freePort,
  freshStores,
  kafkaBus,
  type LocalServer,
  natsBus,
  outboxBus,
  removeFolder,
  scratchFolder,
  sqsBus,
  startClickHouse,
  startKafka,
  startNats,
  startPostgres,
  startSqs,
} from '@annals/testkit';
import { type Fault, type KILLED, type LINKS, ROLES } from './schedule.ts';

type Role = (typeof ROLES)[number];

export interface Fleet {
  buses: Bus[];
  askClickHouse(query: string): Promise<Record<string, unknown>[]>;
  askPostgres(query: string): Promise<Record<string, unknown>[]>;
  role(name: Role): Annals;
  /** Runs `annals verify` on the stores, by ways that don't fail. */
  verify(): Promise<Finished>;
  /** What verifying in the background has logged as changed. */
  alarms(): object[];
  /** Messages that the ingestors have received and not settled. */
  inFlight(): Promise<number>;
  /** Begins a fault, and returns what mends it. */
  inflict(fault: Fault): Promise<() => Promise<void>>;
}

export const alarmsIn = (processes: readonly Annals[]): object[] =>
  processes.flatMap(({ lines }) => lines.filter(({ msg }) => msg === 'The log has been changed'));

/** Servers of its own and each role in a process of its own, with every connection of Annals through a link that can fail. */
export async function startFleet(cleanUp: AsyncDisposableStack): Promise<Fleet> {
  const kept = async <T extends AsyncDisposable>(starting: Promise<T>): Promise<T> => cleanUp.use(await starting);
  const [kafkaPort, storagePort] = [await freePort(), await freePort()];
  const toKafka = await kept(FaultyLink.to(`127.0.0.1:${kafkaPort}`));
  const listeners = [{ name: 'LINKED', protocol: 'PLAINTEXT' as const, port: kafkaPort, advertisedPort: toKafka.port }];
  const servers = {
    nats: await kept(startNats()),
    kafka: await kept(startKafka({ listeners })),
    sqs: await kept(startSqs()),
    clickhouse: await kept(startClickHouse()),
    postgres: await kept(startPostgres()),
    outbox: await kept(startPostgres()),
  };
  const stores = await kept(freshStores(servers.clickhouse.address, servers.postgres.address));
  const outbox = await kept(outboxBus(servers.outbox.address));
  const buses = [
    await kept(natsBus(servers.nats.address)),
    await kept(kafkaBus({}, servers.kafka.address)),
    await kept(sqsBus({}, servers.sqs.address)),
    outbox,
  ];
  const links: Record<(typeof LINKS)[number], FaultyLink> = {
    storage: await kept(FaultyLink.to(`http://127.0.0.1:${storagePort}`)),
    clickhouse: await kept(FaultyLink.to(stores.env.ANNALS_CLICKHOUSE_URL)),
    postgres: await kept(FaultyLink.to(stores.env.ANNALS_POSTGRES_URL)),
    nats: await kept(FaultyLink.to(servers.nats.address)),
    kafka: toKafka,
    sqs: await kept(FaultyLink.to(servers.sqs.address)),
    outbox: await kept(FaultyLink.to(outbox.url)),
  };
  const ANNALS_DATA_DIR = cleanUp.adopt(await scratchFolder('chaos'), removeFolder);
  const env = {
    ...Object.assign({}, ...buses.map((bus) => bus.env)),
    ANNALS_DATA_DIR,
    // So that it verifies all through the faults, too.
    ANNALS_VERIFY_SECONDS: '5',
    ANNALS_CLICKHOUSE_URL: links.clickhouse.address,
    ANNALS_POSTGRES_URL: links.postgres.address,
    ANNALS_STORAGE_URL: links.storage.address,
    ANNALS_STORAGE_TOKEN: 'inside',
    ANNALS_NATS_URL: links.nats.address,
    ANNALS_NATS_CREATE_STREAM: 'true',
    ANNALS_KAFKA_BROKERS: links.kafka.address,
    AWS_ENDPOINT: links.sqs.address,
    ANNALS_OUTBOX_URL: links.outbox.address,
    // Short enough for claims to run out in the longer faults.
    ANNALS_OUTBOX_CLAIM_SECONDS: '3',
  };

  const running = {} as Record<Role, Annals>;
  const everyWorker: Annals[] = [];
  const processOf = (role: Role): Pick<LocalServer, 'kill' | 'start'> => ({
    kill: () => running[role].kill(),
    async start() {
      running[role] = await kept(
        Annals.start({ ...env, ANNALS_PORT: `${role === 'storage' ? storagePort : 0}` }, role),
      );
      if (role === 'worker') everyWorker.push(running.worker);
    },
  });
  const mortal = (target: (typeof KILLED)[number]): Pick<LocalServer, 'kill' | 'start'> =>
    target in servers ? servers[target as keyof typeof servers] : processOf(target as Role);
  for (const role of ROLES) await processOf(role).start();
  for (const role of ROLES) await running[role].untilReady();

  return {
    buses,
    askClickHouse: stores.clickhouse,
    askPostgres: (query) => stores.sql.unsafe(query),
    role: (name) => running[name],
    verify: () => annalsCommand(['verify', '--json'], { ...stores.env, ANNALS_DATA_DIR }),
    alarms: () => alarmsIn(everyWorker),
    async inFlight() {
      const counts = buses.map(({ channel }) =>
        running[`ingestor-${channel}`].metric('annals_messages_in_flight').catch(() => 0),
      );
      return (await Promise.all(counts)).reduce((sum, count) => sum + count);
    },
    async inflict({ action, target }) {
      if (action === 'freeze' || target === 'serve') throw new Error(`Only the embedded fleet can ${action} ${target}`);
      if (action === 'kill') {
        await mortal(target).kill();
        return mortal(target).start;
      }
      links[target][action]();
      return async () => links[target].mend();
    },
  };
}
