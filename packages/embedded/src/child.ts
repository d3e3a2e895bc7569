// The side of a store's own process. `supervisor.ts` is the other.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { lockWithin } from './lock.ts';

interface Store<Options> {
  start(options: Options): Promise<void>;
  stop(): Promise<void>;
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
    // The store of a parent that was just killed may still be closing these files.
    const locked = await Promise.race([lockWithin(Number.POSITIVE_INFINITY, `${options.folder}.lock`), orphaned]);
    if (typeof locked === 'function') {
      await store.start(options);
      process.stdout.write('ready\n');
      await orphaned;
      await store.stop();
    }
  } catch (error) {
    process.stdout.write(`${String(error instanceof Error ? error.message : error).split('\n', 1)[0]}\n`);
  }
  // An orderly exit would wait for ClickHouse's thread, which never returns.
  process.kill(process.pid, 'SIGKILL');
}
