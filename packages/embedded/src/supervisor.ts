import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { backoff, describeError, pause, StartError } from '@annals/runtime';
import { Watchdog } from './watchdog.ts';

const STOP_MS = 5000;
/** Twice as long as Annals waits for a transaction, so no caller still waits for a statement that is silent this long. */
const SILENCE_SECONDS = 60;
/** Creating a Postgres cluster is all computation, and takes long on a small, busy machine. */
const STARTING_SILENCE_SECONDS = 300;

/** Told when a store has died, hangs, or won't come back. */
export type Warn = (sentence: string) => void;

export interface Supervised {
  /** Of the process that runs now. */
  pid(): number | undefined;
  stop(): Promise<void>;
}

/** Starts a store's process, and starts it again whenever it dies or stops sending heartbeats. */
export async function supervise(
  name: string,
  program: URL,
  options: object,
  warn: Warn,
  silenceSeconds: number = SILENCE_SECONDS,
): Promise<Supervised> {
  const stopping = new AbortController();
  let child: ChildProcess | undefined;
  let exited: Promise<unknown> = Promise.resolve();

  async function start(): Promise<void> {
    // In a group of its own, Ctrl-C doesn't reach it before its parent has finished writing.
    // What it prints on stderr may quote rows.
    const started = spawn(process.execPath, [fileURLToPath(program)], {
      detached: true,
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    child = started;
    exited = once(started, 'close').catch(() => {});
    started.stdin.on('error', () => {});
    started.stdin.write(`${JSON.stringify(options)}\n`);
    const watchdog = new Watchdog(STARTING_SILENCE_SECONDS, () => {
      warn(`The embedded ${name} has shown no sign of life for ${watchdog.limitSeconds} s, so Annals is ending it`);
      started.kill('SIGKILL');
    });
    void exited.then(() => watchdog.stop());

    const firstLine = Promise.withResolvers<string>();
    let isServing = false;
    createInterface({ input: started.stdout }).on('line', (line) => {
      watchdog.reset();
      if (line === '') return;
      if (line === 'ready') {
        isServing = true;
        watchdog.limitSeconds = silenceSeconds;
      } else if (isServing) warn(`The embedded ${name} has a problem: ${line}`);
      firstLine.resolve(line);
    });
    const outcome = await Promise.race([firstLine.promise, exited.then(() => 'its process ended')]);
    if (outcome === 'ready') return;
    started.kill('SIGKILL');
    throw new StartError(`The embedded ${name} didn't start: ${outcome}`);
  }

  async function keepRunning(): Promise<void> {
    let failures = 0;
    for (;;) {
      await exited;
      if (stopping.signal.aborted) return;
      if (failures === 0) warn(`The embedded ${name} died, and is being started again`);
      await pause(backoff(++failures), stopping.signal);
      if (stopping.signal.aborted) return;
      try {
        await start();
        failures = 0;
      } catch (error) {
        if (!stopping.signal.aborted) warn(describeError(error));
      }
    }
  }

  await start();
  const running = keepRunning();
  return {
    pid: () => child?.pid,
    async stop() {
      stopping.abort();
      child?.stdin?.end();
      const deadline = setTimeout(() => child?.kill('SIGKILL'), STOP_MS);
      await running;
      clearTimeout(deadline);
    },
  };
}
