import { setTimeout as sleep } from 'node:timers/promises';
import type { Seen } from './checker.ts';
import type { Fleet } from './fleet.ts';

const RETRY_MS = 500;

/** Reads the feed all through a run, as a SIEM would: from its last cursor, and again after any failure. */
export class Follower {
  readonly rows: Seen[] = [];
  readonly #fleet: Fleet;
  readonly #ids = new Set<unknown>();
  #cursor = '';

  constructor(fleet: Fleet) {
    this.#fleet = fleet;
  }

  async follow(stop: AbortSignal): Promise<void> {
    while (!stop.aborted) await this.#next(1).catch(() => sleep(RETRY_MS));
  }

  /** Reads until nothing more comes for longer than a seal takes. */
  async catchUp(): Promise<void> {
    for (let isMore = true; isMore; ) isMore = await this.#next(3);
  }

  async #next(wait: number): Promise<boolean> {
    const { status, text, body } = await this.#fleet
      .role('query')
      .request(`/v1/feed?limit=1000&wait=${wait}${this.#cursor}`);
    if (status !== 200) throw new Error(text);
    const data = body.data as Record<string, unknown>[];
    for (const { id, channel, eventId } of data) {
      // A row may come more than once.
      if (!this.#ids.has(id)) this.rows.push({ channel: `${channel}`, name: `${eventId}` });
      this.#ids.add(id);
    }
    this.#cursor = `&cursor=${body.nextCursor}`;
    return data.length > 0 || body.hasMore === true;
  }
}
