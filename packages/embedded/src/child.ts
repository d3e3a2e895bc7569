// The side of a store's own process. `supervisor.ts` is the other, and reads what this prints: an empty line is a
// heartbeat, "ready" says that the store serves, and any other line says what went wrong.
import { once } from 'node:events';
import { writeSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { lockWithin } from './lock.ts';

const HEARTBEAT_MS = 500;

interface Store<Options> {
  start(options: Options): Promise<void>;
  /** For a store that runs on other threads, and so can hang while this process' event loop goes on. */
  answers?(options: Options): Promise<boolean>;
  stop(): Promise<void>;
}

/** Needs no turn of the event loop, so it works in the middle of a statement. */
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
  // A signal sent to the whole service must leave the store up until its parent has finished writing.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
  process.stdout.on('error', () => {});
  const input = createInterface({ input: process.stdin });
  const orphaned = once(input, 'close');
  try {
    // Options come by stdin, where other users can't read a secret.
    const [line] = await once(input, 'line');
    const options: Options = JSON.parse(line);
    let isServing = false;
    void sendHeartbeatsWhile(async () => !isServing || !store.answers || store.answers(options));
    // The store of a parent that was just killed may still be closing these files.
    const locked = await Promise.race([lockWithin(Number.POSITIVE_INFINITY, `${options.folder}.lock`), orphaned]);
    if (typeof locked === 'function') {
      await store.start(options);
      isServing = true;
      tellSupervisor('ready');
      await orphaned;
      await store.stop();
    }
    endProcess();
  } catch (error) {
    endProcess(String(error instanceof Error ? error.message : error).split('\n', 1)[0]);
  }
}
