import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';

const START_TIMEOUT_MS = 120_000;
const MAX_OUTPUT_CHARS = 4000;

export interface Server extends AsyncDisposable {
  address: string;
}

/** A server that runs as a process of this machine, and so can be made to crash. */
export interface LocalServer extends Server {
  /** Kills the server with SIGKILL. */
  kill(): Promise<void>;
  /** Starts the server again, with the same port and data. */
  start(): Promise<void>;
}

export interface Program {
  address: string;
  /** The working folder, which is removed when the server is disposed of. */
  folder: string;
  command: string;
  args: string[];
  options?: SpawnOptions;
  /** Matches what the server prints when it is ready. */
  ready: RegExp;
  /** The signal that immediately ends the server and its child processes. */
  stopSignal?: NodeJS.Signals;
}

export const scratchFolder = (name: string): Promise<string> => mkdtemp(join(tmpdir(), `annals-test-${name}-`));

export const removeFolder = (folder: string): Promise<void> =>
  rm(folder, { recursive: true, force: true, maxRetries: 5 });

/** Kills the child if this process ends first, even by SIGKILL. A shell waits for our end of a pipe to close. */
export function killOnParentExit(child: ChildProcess, signal: NodeJS.Signals = 'SIGKILL'): void {
  const script = `read _ || kill -s ${signal.slice(3)} ${child.pid}`;
  const watcher = spawn('sh', ['-c', script], { detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
  watcher.stdin.on('error', () => {});
  for (const event of ['exit', 'error']) child.once(event, () => watcher.stdin.end('\n'));
}

export async function runProgram(program: Program): Promise<LocalServer> {
  const { address, folder, command, args, options, ready, stopSignal = 'SIGKILL' } = program;
  let end = async (_signal: NodeJS.Signals): Promise<void> => {};

  async function start(): Promise<void> {
    // The child is detached, so that Ctrl-C reaches only the process that cleans up.
    const child = spawn(command, args, { cwd: folder, ...options, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
    killOnParentExit(child, stopSignal);
    const exited = once(child, 'exit').catch(() => {});
    end = async (signal) => {
      child.kill(signal);
      await exited;
    };
    const serving = Promise.withResolvers<boolean>();
    let output = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream?.on('data', (chunk) => {
        output = output.slice(-MAX_OUTPUT_CHARS) + chunk;
        if (ready.test(output)) serving.resolve(true);
      });
    }
    const deadline = setTimeout(serving.resolve, START_TIMEOUT_MS, false);
    const isServing = await Promise.race([serving.promise, exited]);
    clearTimeout(deadline);
    if (isServing === true) return;
    await end(stopSignal);
    throw new Error(`${basename(command)} didn't start:\n${output.slice(-MAX_OUTPUT_CHARS)}`);
  }

  async function dispose(): Promise<void> {
    await end(stopSignal);
    await removeFolder(folder);
  }

  await start().catch((error: unknown) => dispose().then(() => Promise.reject(error)));
  return { address, start, kill: () => end('SIGKILL'), [Symbol.asyncDispose]: dispose };
}
