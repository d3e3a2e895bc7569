import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort, type Supervised, startClickHouse as startEmbedded } from '@annals/embedded';
import { type LocalServer, removeFolder, scratchFolder } from './program.ts';

function user(name: string, grants: readonly string[]): string {
  const queries = grants.map((grant) => `<query>GRANT ${grant}</query>`).join('');
  return `<${name}><password/><profile>default</profile>${queries && `<grants>${queries}</grants>`}</${name}>`;
}

/** `least` has the grants that docs/running.md lists, and `appender` too few. */
const USERS = `<clickhouse><profiles><default/></profiles><users>
  ${user('default', [])}
  ${user('least', ['SELECT, INSERT, ALTER DELETE ON test_*.*', 'SELECT ON system.parts', 'SELECT ON system.processes'])}
  ${user('appender', ['SELECT, INSERT ON test_*.*'])}
</users></clickhouse>`;

/** The build that Annals embeds, open to any local caller. */
export async function startClickHouse(): Promise<LocalServer> {
  const [folder, port] = await Promise.all([scratchFolder('clickhouse'), freePort()]);
  const users = join(folder, 'users.xml');
  await writeFile(users, USERS);
  const launch = (): Promise<Supervised> =>
    startEmbedded({ folder: join(folder, 'data'), port, headers: {}, users }, () => {});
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
