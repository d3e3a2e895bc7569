// `scripts/with-servers` runs this file. It starts the test servers, runs a command, and stops the servers.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { startServers, wantedServers } from './servers/all.ts';
import { UnavailableError } from './servers/install.ts';

/** Returns the exit status that a shell reports for a command that a signal ended. */
const toExitStatus = (signal: NodeJS.Signals): number => 128 + constants.signals[signal];

async function main([command, ...args]: string[]): Promise<number> {
  if (!command) throw new UnavailableError('Usage: [TEST_SERVERS=nats,postgres] scripts/with-servers CMD…');
  let child: ChildProcess | undefined;
  let interrupted: NodeJS.Signals | undefined;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      interrupted = signal;
      child?.kill(signal);
    });
  }

  await using servers = await startServers(wantedServers());
  if (servers.missing.length > 0) throw new UnavailableError(servers.missing.join('\n'));
  if (interrupted) return toExitStatus(interrupted);
  child = spawn(command, args, { stdio: 'inherit', env: { ...process.env, ...servers.env } });
  try {
    const [code, signal] = await once(child, 'exit');
    return code ?? toExitStatus(signal);
  } catch (error) {
    console.error(`with-servers: ${error instanceof Error ? error.message : error}`);
    return 127;
  }
}

process.exitCode = await main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(error instanceof UnavailableError ? error.message : error);
  return 2;
});
