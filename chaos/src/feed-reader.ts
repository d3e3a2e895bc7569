import { setTimeout as sleep } from 'node:timers/promises';
import type { MessageRef } from './checker.ts';
import type { Fleet } from './fleet.ts';

const RETRY_MS = 500;

/** Reads the feed throughout a run, as a SIEM would. After any failure, it tries again from its last cursor. */
export class FeedReader {
  readonly rows: MessageRef[] = [];
  readonly #fleet: Fleet;
  readonly #ids = new Set<unknown>();
  #cursor = '';

  constructor(fleet: Fleet) {
    this.#fleet = fleet;
  }

  async follow(stop: AbortSignal): Promise<void> {
    while (!stop.aborted) await this.#readPage(1).catch(() => sleep(RETRY_MS));
  }

  /** Reads until no row has come for longer than the ledger takes to sign a checkpoint. */
  async catchUp(): Promise<void> {
    for (let isMore = true; isMore; ) isMore = await this.#readPage(3);
  }

  async #readPage(waitSeconds: number): Promise<boolean> {
    const { status, text, body } = await this.#fleet
      .role('query')
      .request(`/v1/feed?limit=1000&wait=${waitSeconds}${this.#cursor}`);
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
