import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { backoff, describeError, pause, StartError } from '@annals/runtime';
import { Watchdog } from './watchdog.ts';

const STOP_TIMEOUT_MS = 5000;
/**
 * A store that sends no heartbeat for this long is killed. This is twice as long as Annals waits for a transaction, so
 * no caller is still waiting for the statement that hung.
 */
const MAX_SILENCE_SECONDS = 60;
/** Creating a Postgres cluster is pure computation that sends no heartbeats, and is slow on a small, busy machine. */
const MAX_STARTUP_SILENCE_SECONDS = 300;

/** Receives a message for the log when a store dies, hangs, reports a problem or fails to restart. */
export type Warn = (message: string) => void;

export interface SupervisedProcess {
  /** Returns the id of the current process, which changes with each restart. */
  pid(): number | undefined;
  stop(): Promise<void>;
}

/** Starts a store's process, and starts it again whenever it dies or stops sending heartbeats. */
export async function supervise(
  name: string,
  program: URL,
  options: object,
  warn: Warn,
  silenceSeconds: number = MAX_SILENCE_SECONDS,
): Promise<SupervisedProcess> {
  const stopping = new AbortController();
  let child: ChildProcess | undefined;
  let exited: Promise<unknown> = Promise.resolve();

  async function start(): Promise<void> {
    // The child has its own process group, so that Ctrl-C doesn't stop it before the parent has finished writing.
    // Its stderr is discarded, because a store's errors may quote rows.
    const started = spawn(process.execPath, [fileURLToPath(program)], {
      detached: true,
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    child = started;
    exited = once(started, 'close').catch(() => {});
    started.stdin.on('error', () => {});
    started.stdin.write(`${JSON.stringify(options)}\n`);
    const watchdog = new Watchdog(MAX_STARTUP_SILENCE_SECONDS, () => {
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
      const deadline = setTimeout(() => child?.kill('SIGKILL'), STOP_TIMEOUT_MS);
      await running;
      clearTimeout(deadline);
    },
  };
}
