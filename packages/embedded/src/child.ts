// The code that every store's child process shares. `supervisor.ts` runs in the parent and reads the child's stdout:
// an empty line is a heartbeat, "ready" means that the store accepts requests, and any other line describes a problem.
import { once } from 'node:events';
import { writeSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { lockWithin } from './lock.ts';

const HEARTBEAT_MS = 500;

interface Store<Options> {
  start(options: Options): Promise<void>;
  /** A health check, for a store that runs on other threads and so can hang without blocking the event loop. */
  isResponsive?(options: Options): Promise<boolean>;
  stop(): Promise<void>;
}

/** Writes synchronously, so that it works while a statement blocks the event loop. */
export function tellSupervisor(line: string): void {
  try {
    writeSync(1, `${line}\n`);
  } catch {
    // The supervisor is gone, and stdin is about to close.
  }
}

let lastHeartbeatAt = 0;

/** Tells the supervisor that the store is working. It is cheap to call often. */
export function sendHeartbeat(): void {
  if (performance.now() - lastHeartbeatAt < HEARTBEAT_MS) return;
  lastHeartbeatAt = performance.now();
  tellSupervisor('');
}

export function endProcess(reason?: string): void {
  if (reason) tellSupervisor(reason);
  // An orderly exit would wait for ClickHouse's thread, which never returns.
  process.kill(process.pid, 'SIGKILL');
}

async function sendHeartbeatsWhile(isWorking: () => Promise<boolean>): Promise<never> {
  for (;;) {
    if (await isWorking()) sendHeartbeat();
    await sleep(2 * HEARTBEAT_MS);
  }
}

/** Runs a store until stdin closes, so that it can't outlive the process that started it. */
export async function runStore<Options extends { folder: string }>(store: Store<Options>): Promise<void> {
  // A signal sent to the whole service must not stop the store before its parent has finished writing.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
  process.stdout.on('error', () => {});
  const input = createInterface({ input: process.stdin });
  const stdinClosed = once(input, 'close');
  try {
    // The options come through stdin, because other users could read a secret in the command line.
    const [line] = await once(input, 'line');
    const options: Options = JSON.parse(line);
    let isServing = false;
    void sendHeartbeatsWhile(async () => !isServing || !store.isResponsive || store.isResponsive(options));
    // If the previous parent was just killed, its store may still be closing these files. Wait for it to finish.
    const release = await Promise.race([lockWithin(Number.POSITIVE_INFINITY, `${options.folder}.lock`), stdinClosed]);
    if (typeof release === 'function') {
      await store.start(options);
      isServing = true;
      tellSupervisor('ready');
      await stdinClosed;
      await store.stop();
    }
    endProcess();
  } catch (error) {
    endProcess(String(error instanceof Error ? error.message : error).split('\n', 1)[0]);
  }
}
