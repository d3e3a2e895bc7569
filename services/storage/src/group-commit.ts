import { MIB } from '@annals/record';
import { Outage, pause } from '@annals/runtime';

/** A group takes whole requests until it reaches one of these. */
const GROUP = { rows: 100_000, bytes: 32 * MIB };
/** Beyond this much waiting, callers are told to come back, so that a slow ClickHouse can't fill memory. */
const BACKLOG_BYTES = 256 * MIB;
/** Each insert makes a part that must be merged. After a burst, small inserts are spaced this far apart. */
const SPACING_MS = 100;
const BURST = 10;
/** A group this large is worth a part of its own at once. */
const WORTH_A_PART_BYTES = 2 * MIB;

export interface Sized {
  rows: number;
  bytes: number;
}

interface Request<Item> extends Sized, PromiseWithResolvers<void> {
  items: readonly Item[];
}

const total = (parts: readonly Sized[], measure: keyof Sized): number =>
  parts.reduce((sum, part) => sum + part[measure], 0);

/** One insert runs at a time, and what arrives during it forms the next. */
export class GroupCommit<Item extends Sized> {
  readonly #insert: (items: Item[]) => Promise<void>;
  readonly #waiting: Request<Item>[] = [];
  #running = false;
  /** When the inserts so far would have ended, had they all been spaced. */
  #paidUntil = 0;

  constructor(insert: (items: Item[]) => Promise<void>) {
    this.#insert = insert;
  }

  /** Resolves when an insert that held all of these has succeeded. */
  async commit(items: readonly Item[]): Promise<void> {
    if (items.length === 0) return;
    if (total(this.#waiting, 'bytes') > BACKLOG_BYTES) throw new Outage('Storage is behind: ClickHouse is slow');
    const request = {
      items,
      rows: total(items, 'rows'),
      bytes: total(items, 'bytes'),
      ...Promise.withResolvers<void>(),
    };
    this.#waiting.push(request);
    if (!this.#running) void this.#run();
    return request.promise;
  }

  async #run(): Promise<void> {
    this.#running = true;
    while (this.#waiting.length > 0) {
      await this.#keepSpacing();
      const group = this.#nextGroup();
      try {
        await this.#insert(group.flatMap((request) => request.items));
        for (const request of group) request.resolve();
      } catch (error) {
        // Those behind would only wait to learn the same.
        for (const request of [...group, ...this.#waiting.splice(0)]) request.reject(error);
      }
    }
    this.#running = false;
  }

  async #keepSpacing(): Promise<void> {
    if (total(this.#waiting, 'bytes') >= WORTH_A_PART_BYTES) return;
    const now = performance.now();
    this.#paidUntil = Math.max(this.#paidUntil, now) + SPACING_MS;
    const early = this.#paidUntil - BURST * SPACING_MS - now;
    if (early > 0) await pause(early);
  }

  #nextGroup(): Request<Item>[] {
    let rows = 0;
    let bytes = 0;
    const last = this.#waiting.findIndex((request) => {
      rows += request.rows;
      bytes += request.bytes;
      return rows >= GROUP.rows || bytes >= GROUP.bytes;
    });
    return this.#waiting.splice(0, last < 0 ? this.#waiting.length : last + 1);
  }
}
