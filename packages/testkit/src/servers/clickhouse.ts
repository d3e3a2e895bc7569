import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  type ClickHouseOptions,
  freePort,
  type SupervisedProcess,
  startClickHouse as startEmbedded,
} from '@annals/embedded';
import { type LocalServer, removeFolder, scratchFolder } from './program.ts';

function buildUserXml(name: string, grants: readonly string[]): string {
  const queries = grants.map((grant) => `<query>GRANT ${grant}</query>`).join('');
  return `<${name}><password/><profile>default</profile>${queries && `<grants>${queries}</grants>`}</${name}>`;
}

/** For a test's few rows, compiling a query takes longer than running it. */
const PROFILE = ['expressions', 'aggregate_expressions', 'sort_description']
  .map((what) => `<compile_${what}>0</compile_${what}>`)
  .join('');

/** The user `least` has exactly the grants that docs/guides/running.md lists. The user `appender` has too few. */
const USERS = `<clickhouse><profiles><default>${PROFILE}</default></profiles><users>
  ${buildUserXml('default', [])}
  ${buildUserXml('least', ['SELECT, INSERT, ALTER DELETE ON test_*.*', 'SELECT ON system.parts', 'SELECT ON system.processes'])}
  ${buildUserXml('appender', ['SELECT, INSERT ON test_*.*'])}
</users></clickhouse>`;

/** Starts the ClickHouse build that Annals embeds, without authentication. */
export async function startClickHouse({
  extraXml = '',
  ...rest
}: Pick<ClickHouseOptions, 'extraXml' | 'nativePort'> = {}): Promise<LocalServer> {
  const [folder, port] = await Promise.all([scratchFolder('clickhouse'), freePort()]);
  const users = join(folder, 'users.xml');
  await writeFile(users, USERS);
  const launch = (): Promise<SupervisedProcess> =>
    startEmbedded(
      {
        folder: join(folder, 'data'),
        port,
        headers: {},
        extraXml: `<users_config>${users}</users_config>${extraXml}`,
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
  /** The settings for the cluster. `ANNALS_CLICKHOUSE_URL` must also point to the first shard. */
  env: { ANNALS_CLICKHOUSE_CLUSTER: string; ANNALS_CLICKHOUSE_NODES: string };
}

/** Defines two clusters of the same two servers. In `pair` they are shards, and in `twins` they are replicas. */
function buildClustersXml(ports: number[]): string {
  const replicas = ports.map((port) => `<replica><host>127.0.0.1</host><port>${port}</port></replica>`);
  const pair = replicas.map((replica) => `<shard>${replica}</shard>`).join('');
  return `<remote_servers><pair>${pair}</pair><twins><shard>${replicas.join('')}</shard></twins></remote_servers>`;
}

export async function startShards(buildConfiguration = buildClustersXml): Promise<TestCluster> {
  const ports = [await freePort(), await freePort()];
  const extraXml = buildConfiguration(ports);
  await using running = new AsyncDisposableStack();
  const shards = await Promise.all(
    ports.map(async (nativePort) => running.use(await startClickHouse({ extraXml, nativePort }))),
  );
  const kept = running.move();
  return {
    shards,
    env: { ANNALS_CLICKHOUSE_CLUSTER: 'pair', ANNALS_CLICKHOUSE_NODES: shards.map(({ address }) => address).join() },
    [Symbol.asyncDispose]: () => kept.disposeAsync(),
  };
}
