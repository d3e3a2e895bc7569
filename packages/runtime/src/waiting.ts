import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';

const FIRST_DELAY_MS = 100;
const LONGEST_DELAY_MS = 3000;

/** How many messages or rows may be worked on at a stretch, since nothing else runs meanwhile. */
export const ITEMS_PER_TICK = 1000;

/** How long to wait after this many failures in a row. The jitter keeps a fleet from retrying in step. */
export function backoff(failures: number): number {
  return Math.min(FIRST_DELAY_MS * 2 ** (failures - 1), LONGEST_DELAY_MS) * (0.5 + Math.random() / 2);
}

/** Sleeps, and wakes early without an error when the signal aborts. */
export async function pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
  await sleep(milliseconds, undefined, { signal }).catch(() => {});
}

/** Runs a task now and then again after each pause, until the signal aborts. */
export async function repeat(milliseconds: number, signal: AbortSignal, task: () => Promise<void>): Promise<void> {
  while (!signal.aborted) {
    await task();
    await pause(milliseconds, signal);
  }
}

/** As `Array.from`, with a turn for other work after each `ITEMS_PER_TICK`. */
export async function mapInTurns<Item, Made>(
  items: Iterable<Item>,
  make: (item: Item, index: number) => Made,
): Promise<Made[]> {
  const made: Made[] = [];
  for (const item of items) if (made.push(make(item, made.length)) % ITEMS_PER_TICK === 0) await nextTurn();
  return made;
}

/** The work's result, or the error from `late` if it takes too long. The work itself goes on. */
export async function within<T>(milliseconds: number, work: Promise<T>, late: () => Error): Promise<T> {
  const deadline = Promise.withResolvers<never>();
  const timer = setTimeout(() => deadline.reject(late()), milliseconds);
  try {
    return await Promise.race([work, deadline.promise]);
  } finally {
    clearTimeout(timer);
  }
}

/** The work's result, or the signal's reason as soon as it aborts. The work itself goes on. */
export async function unlessAborted<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  const aborted = Promise.withResolvers<never>();
  const abort = (): void => aborted.reject(signal.reason);
  signal.addEventListener('abort', abort);
  if (signal.aborted) abort();
  try {
    return await Promise.race([work, aborted.promise]);
  } finally {
    signal.removeEventListener('abort', abort);
  }
}

/** Lets tasks wait for a condition that other tasks change. */
export class Wakeup {
  #next = Promise.withResolvers<void>();

  /** Has every waiter look at its condition again. */
  notify(): void {
    this.#next.resolve();
    this.#next = Promise.withResolvers();
  }

  async until(condition: () => boolean): Promise<void> {
    while (!condition()) await this.#next.promise;
  }
}
