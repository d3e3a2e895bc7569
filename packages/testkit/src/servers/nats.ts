import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort } from '@annals/embedded';
import { findOnPath, installOnce, run, UnavailableError } from './install.ts';
import { type LocalServer, runProgram, scratchFolder } from './program.ts';

export const NATS_VERSION = '2.15.3';

async function findNats(): Promise<string> {
  const found = findOnPath('nats-server');
  if (found) return found;
  const folder = await installOnce(`nats-server-${NATS_VERSION}`, (GOBIN) => {
    if (!findOnPath('go'))
      throw new UnavailableError('Put nats-server 2.9.10 or later on PATH, or Go to build it with');
    const source = `github.com/nats-io/nats-server/v2@v${NATS_VERSION}`;
    return run('go', ['install', source], { env: { ...process.env, GOBIN, CGO_ENABLED: '0' } });
  });
  return join(folder, 'nats-server');
}

/** `configuration` is added to nats.conf, for example for users or TLS. `jetstream` is added to its JetStream block. */
export async function startNats(configuration = '', jetstream = ''): Promise<LocalServer> {
  const [command, port] = await Promise.all([findNats(), freePort()]);
  const folder = await scratchFolder('nats');
  const basics = `listen: 127.0.0.1:${port}\nmax_payload: 8MB\njetstream { store_dir: data\n${jetstream} }\n`;
  await writeFile(join(folder, 'nats.conf'), basics + configuration);
  const address = `nats://127.0.0.1:${port}`;
  return runProgram({ address, folder, command, args: ['--config', 'nats.conf'], ready: /Server is ready/ });
}
