import { join } from 'node:path';
import { freePort, type Supervised, startClickHouse as startEmbedded } from '@annals/embedded';
import { type LocalServer, removeFolder, scratchFolder } from './program.ts';

/** The build that Annals embeds, open to any local caller. */
export async function startClickHouse(): Promise<LocalServer> {
  const [folder, port] = await Promise.all([scratchFolder('clickhouse'), freePort()]);
  const launch = (): Promise<Supervised> =>
    startEmbedded({ folder: join(folder, 'data'), port, headers: {} }, () => {});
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
