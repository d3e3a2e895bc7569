import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type ClickHouseOptions, freePort, type Supervised, startClickHouse as startEmbedded } from '@annals/embedded';
import { type LocalServer, removeFolder, scratchFolder } from './program.ts';

function user(name: string, grants: readonly string[]): string {
  const queries = grants.map((grant) => `<query>GRANT ${grant}</query>`).join('');
  return `<${name}><password/><profile>default</profile>${queries && `<grants>${queries}</grants>`}</${name}>`;
}

/** For a test's few rows, compiling a query takes longer than running it. */
const PROFILE = ['expressions', 'aggregate_expressions', 'sort_description']
  .map((what) => `<compile_${what}>0</compile_${what}>`)
  .join('');

/** `least` has the grants that docs/guides/running.md lists, and `appender` too few. */
const USERS = `<clickhouse><profiles><default>${PROFILE}</default></profiles><users>
  ${user('default', [])}
  ${user('least', ['SELECT, INSERT, ALTER DELETE ON test_*.*', 'SELECT ON system.parts', 'SELECT ON system.processes'])}
  ${user('appender', ['SELECT, INSERT ON test_*.*'])}
</users></clickhouse>`;

/** The build that Annals embeds, open to any local caller. */
export async function startClickHouse({
  more = '',
  ...rest
}: Pick<ClickHouseOptions, 'more' | 'nativePort'> = {}): Promise<LocalServer> {
  const [folder, port] = await Promise.all([scratchFolder('clickhouse'), freePort()]);
  const users = join(folder, 'users.xml');
  await writeFile(users, USERS);
  const launch = (): Promise<Supervised> =>
    startEmbedded(
      {
        folder: join(folder, 'data'),
        port,
        headers: {},
        more: `<users_config>${users}</users_config>${more}`,
        ...rest,
      },
      () => {},
    );
  let running = await launch();
  return {
    address: `http://127.0.0.1:${port}`,
    async kill() {
      const pid = running.pid();
      if (pid) process.kill(pid, 'SIGKILL');
      await running.stop();
    },
    async start() {
      running = await launch();
    },
    async [Symbol.asyncDispose]() {
      await running.stop();
      await removeFolder(folder);
    },
  };
}

export interface TestCluster extends AsyncDisposable {
  shards: LocalServer[];
  /** With an `ANNALS_CLICKHOUSE_URL` at the first shard, these name the cluster. */
  env: { ANNALS_CLICKHOUSE_CLUSTER: string; ANNALS_CLICKHOUSE_NODES: string };
}

/** Two shards in a cluster named `pair`. Each also knows of one named `twins`, in which they are replicas. */
function pairAndTwins(ports: number[]): string {
  const replicas = ports.map((port) => `<replica><host>127.0.0.1</host><port>${port}</port></replica>`);
  const pair = replicas.map((replica) => `<shard>${replica}</shard>`).join('');
  return `<remote_servers><pair>${pair}</pair><twins><shard>${replicas.join('')}</shard></twins></remote_servers>`;
}

export async function startShards(configurationFor = pairAndTwins): Promise<TestCluster> {
  const ports = [await freePort(), await freePort()];
  const more = configurationFor(ports);
  await using running = new AsyncDisposableStack();
  const shards = await Promise.all(
    ports.map(async (nativePort) => running.use(await startClickHouse({ more, nativePort }))),
  );
  const kept = running.move();
  return {
    shards,
    env: { ANNALS_CLICKHOUSE_CLUSTER: 'pair', ANNALS_CLICKHOUSE_NODES: shards.map(({ address }) => address).join() },
    [Symbol.asyncDispose]: () => kept.disposeAsync(),
  };
}
