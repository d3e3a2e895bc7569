// What `scripts/with-servers` runs.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { startServers, wantedServers } from './servers/all.ts';
import { Unavailable } from './servers/install.ts';

/** As a shell reports a command that a signal ended. */
const statusOf = (signal: NodeJS.Signals): number => 128 + constants.signals[signal];

async function main([command, ...args]: string[]): Promise<number> {
  if (!command) throw new Unavailable('Usage: [TEST_SERVERS=nats,postgres] scripts/with-servers CMD…');
  let child: ChildProcess | undefined;
  let interrupted: NodeJS.Signals | undefined;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      interrupted = signal;
      child?.kill(signal);
    });
  }

  await using servers = await startServers(wantedServers());
  if (servers.missing.length > 0) throw new Unavailable(servers.missing.join('\n'));
  if (interrupted) return statusOf(interrupted);
  child = spawn(command, args, { stdio: 'inherit', env: { ...process.env, ...servers.env } });
  try {
    const [code, signal] = await once(child, 'exit');
    return code ?? statusOf(signal);
  } catch (error) {
    console.error(`with-servers: ${error instanceof Error ? error.message : error}`);
    return 127;
  }
}

process.exitCode = await main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(error instanceof Unavailable ? error.message : error);
  return 2;
});
