import { MIB } from '@annals/record';
import { Outage, pause } from '@annals/runtime';

/** A group takes whole requests until it reaches one of these limits. */
const GROUP_LIMITS = { rows: 100_000, bytes: 32 * MIB };
/**
 * When more than this is waiting, callers get an `Outage` and retry, so that a slow ClickHouse can't fill our memory.
 */
const MAX_BACKLOG_BYTES = 256 * MIB;
/**
 * Each insert makes a ClickHouse part that must be merged later. So after a burst of `BURST_INSERTS`, small inserts are
 * spaced this far apart.
 */
const SPACING_MS = 100;
const BURST_INSERTS = 10;
/** A group of this size justifies a part of its own, and is inserted without delay. */
const UNTHROTTLED_BYTES = 2 * MIB;

export interface Sized {
  rows: number;
  bytes: number;
}

interface Request<Item> extends Sized, PromiseWithResolvers<void> {
  items: readonly Item[];
}

const sumSizes = (parts: readonly Sized[], measure: keyof Sized): number =>
  parts.reduce((sum, part) => sum + part[measure], 0);

/**
 * Merges concurrent requests into few inserts. One insert runs at a time, and the requests that arrive meanwhile form
 * the next.
 */
export class GroupCommit<Item extends Sized> {
  readonly #insert: (items: Item[]) => Promise<void>;
  readonly #waiting: Request<Item>[] = [];
  #running = false;
  /** The time at which the next small insert would be due if all earlier ones had been spaced `SPACING_MS` apart. */
  #spacedUntil = 0;

  constructor(insert: (items: Item[]) => Promise<void>) {
    this.#insert = insert;
  }

  /** Resolves when an insert that held all of these items has succeeded. */
  async commit(items: readonly Item[]): Promise<void> {
    if (items.length === 0) return;
    if (sumSizes(this.#waiting, 'bytes') > MAX_BACKLOG_BYTES) throw new Outage('Storage is behind: ClickHouse is slow');
    const request = {
      items,
      rows: sumSizes(items, 'rows'),
      bytes: sumSizes(items, 'bytes'),
      ...Promise.withResolvers<void>(),
    };
    this.#waiting.push(request);
    if (!this.#running) void this.#run();
    return request.promise;
  }

  async #run(): Promise<void> {
    this.#running = true;
    while (this.#waiting.length > 0) {
      await this.#throttle();
      const group = this.#takeNextGroup();
      try {
        await this.#insert(group.flatMap((request) => request.items));
        for (const request of group) request.resolve();
      } catch (error) {
        // Fail the waiting requests too, since they would only wait to get the same error.
        for (const request of [...group, ...this.#waiting.splice(0)]) request.reject(error);
      }
    }
    this.#running = false;
  }

  async #throttle(): Promise<void> {
    if (sumSizes(this.#waiting, 'bytes') >= UNTHROTTLED_BYTES) return;
    const now = performance.now();
    this.#spacedUntil = Math.max(this.#spacedUntil, now) + SPACING_MS;
    const delayMs = this.#spacedUntil - BURST_INSERTS * SPACING_MS - now;
    if (delayMs > 0) await pause(delayMs);
  }

  #takeNextGroup(): Request<Item>[] {
    let rows = 0;
    let bytes = 0;
    const last = this.#waiting.findIndex((request) => {
      rows += request.rows;
      bytes += request.bytes;
      return rows >= GROUP_LIMITS.rows || bytes >= GROUP_LIMITS.bytes;
    });
    return this.#waiting.splice(0, last < 0 ? this.#waiting.length : last + 1);
  }
}
