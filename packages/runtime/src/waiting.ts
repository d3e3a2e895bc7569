import { setTimeout as sleep, setImmediate as yieldToEventLoop } from 'node:timers/promises';

const FIRST_DELAY_MS = 100;
const MAX_DELAY_MS = 3000;

/** How many messages or rows a loop may process before it yields to the event loop. */
export const ITEMS_PER_TICK = 1000;

/** Returns the delay in milliseconds after this many failures in a row. Jitter keeps processes from retrying together. */
export function backoff(failures: number): number {
  return Math.min(FIRST_DELAY_MS * 2 ** (failures - 1), MAX_DELAY_MS) * (0.5 + Math.random() / 2);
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

/** Works like `Array.from(items, map)`, but yields to the event loop after every `ITEMS_PER_TICK` items. */
export async function mapInTicks<Item, Result>(
  items: Iterable<Item>,
  map: (item: Item, index: number) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items)
    if (results.push(map(item, results.length)) % ITEMS_PER_TICK === 0) await yieldToEventLoop();
  return results;
}

/** Returns the work's result, or throws the error from `createError` if the work takes too long. The work is not cancelled. */
export async function withTimeout<T>(milliseconds: number, work: Promise<T>, createError: () => Error): Promise<T> {
  const deadline = Promise.withResolvers<never>();
  const timer = setTimeout(() => deadline.reject(createError()), milliseconds);
  try {
    return await Promise.race([work, deadline.promise]);
  } finally {
    clearTimeout(timer);
  }
}

/** Returns the work's result, or throws the signal's reason as soon as the signal aborts. The work is not cancelled. */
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

/** A condition variable: lets tasks wait for a condition that other tasks change. */
export class Wakeup {
  #next = Promise.withResolvers<void>();

  /** Makes every waiter check its condition again. */
  notify(): void {
    this.#next.resolve();
    this.#next = Promise.withResolvers();
  }

  async until(condition: () => boolean): Promise<void> {
    while (!condition()) await this.#next.promise;
  }
}
