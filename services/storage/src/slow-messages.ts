// Finds the message that makes an insert time out, so that it is quarantined and the others are stored.
// A time-out is first an outage. If the same entries come again, they are searched apart from the group commit.
import { createHash } from 'node:crypto';
import type { Rejection } from '@annals/record';
import { mapInTurns, Outage, pause } from '@annals/runtime';
import { RowsTimedOut } from '@annals/store';
import type { Entry } from './entry.ts';
import { canBeReference, type ReferenceRows } from './reference-rows.ts';
import type { Writer } from './writer.ts';

/** While a batch is being split, each part gets this share of the time-out, since a batch may be halved 14 times. */
const SHARE_FOR_A_PART = 1 / 6;
/** Ordinary rows of a suspect's size must take no more than this share of the time that the suspect got. */
const SHARE_FOR_REFERENCE = 1 / 4;
/** One trial could meet a connection that was lost, or a server that recovered too late for the suspect. */
const TRIALS = 2;
const MAX_SEARCHES = 8;
const MAX_SUSPECTS = 200_000;
/** Suspects are forgotten after this long without a time-out. */
const SUSPICION_MS = 10 * 60_000;

type Verdict = 'stored' | 'too slow' | 'unclear';

/** How long a part may take. It grows when ClickHouse proves to be slow for all rows. */
interface Search {
  partMs: number;
}

/** Entries that share this are only searched together. No entry is refused without a time-out of its own. */
const keyOf = ({ content }: Entry): string => content.hashesAt(0).factsHash;

async function digestOf(entries: readonly Entry[]): Promise<string> {
  function* rows(): Generator<string> {
    for (const { content, rows } of entries) {
      for (let row = 0; row < rows; row++) {
        const { id, factsHash } = content.hashesAt(row);
        yield `${row} ${id} ${factsHash}`;
      }
    }
  }
  const hash = createHash('sha256');
  await mapInTurns(rows(), (text) => void hash.update(text));
  return hash.digest('hex');
}

export class SlowMessages {
  readonly #writer: Writer;
  readonly #reference: ReferenceRows;
  readonly #timeoutMs: number;
  readonly #suspects = new Map<string, 'timed out' | 'too slow'>();
  readonly #forgetting = setTimeout(() => this.#suspects.clear(), SUSPICION_MS).unref();
  readonly #searches = new Map<string, Promise<(Rejection | null)[]>>();

  constructor(writer: Writer, reference: ReferenceRows, timeoutMs: number) {
    this.#writer = writer;
    this.#reference = reference;
    this.#timeoutMs = timeoutMs;
  }

  /** Writes a group in the ordinary way. If that times out, all its entries become suspects. */
  async write(entries: readonly Entry[]): Promise<void> {
    try {
      await this.#writer.write(entries, this.#timeoutMs);
      this.#reference.remember(entries);
    } catch (error) {
      if (error instanceof RowsTimedOut) this.#suspect(entries, 'timed out');
      throw error;
    }
  }

  hasSuspect(entries: readonly Entry[]): boolean {
    return this.#suspects.size > 0 && entries.some((entry) => this.#suspects.has(keyOf(entry)));
  }

  /**
   * Stores the entries in their order, and gives a rejection to each that is too slow. This takes longer than an ingestor
   * in another process waits, so a repeated request joins the search that is under way.
   */
  async search(entries: readonly Entry[]): Promise<void> {
    const digest = await digestOf(entries);
    let search = this.#searches.get(digest);
    if (!search) {
      if (this.#searches.size >= MAX_SEARCHES) throw new Outage('Storage is behind: ClickHouse is slow');
      search = this.#searchAll(entries).finally(() => this.#searches.delete(digest));
      this.#searches.set(digest, search);
    }
    const rejections = await search;
    for (const [index, entry] of entries.entries()) entry.rejection = rejections[index] ?? null;
  }

  async #searchAll(entries: readonly Entry[]): Promise<(Rejection | null)[]> {
    const search = { partMs: this.#timeoutMs * SHARE_FOR_A_PART };
    if (this.#reference.isEmpty) await this.#storeOneForReference(entries, search);
    await this.#split(entries, search);
    return entries.map(({ rejection }) => rejection);
  }

  /** After a restart, nothing may have been stored yet. An entry can go ahead of the others unless it revises one. */
  async #storeOneForReference(entries: readonly Entry[], { partMs }: Search): Promise<void> {
    const byId = Map.groupBy(entries, ({ content }) => content.hashesAt(0).id);
    const candidates = [...byId.values()].flatMap((same) => (same.length === 1 ? same : [])).filter(canBeReference);
    const entry = candidates[Math.floor(Math.random() * candidates.length)];
    if (entry && entries.length > 1) await this.#tryWrite([entry], partMs);
  }

  async #split(entries: readonly Entry[], search: Search): Promise<void> {
    const [first] = entries;
    if (first && entries.length === 1) return this.#judge(first, search);
    const isKnownSlow = (entry: Entry): boolean => this.#suspects.get(keyOf(entry)) === 'too slow';
    if (!entries.some(isKnownSlow) && (await this.#tryWrite(entries, search.partMs))) return;
    const half = entries.length >> 1;
    await this.#split(entries.slice(0, half), search);
    await this.#split(entries.slice(half), search);
    // No message was at fault. Without more patience, a slow server would get the whole batch one row at a time.
    if (!entries.some(isKnownSlow)) search.partMs = Math.min(2 * search.partMs, this.#timeoutMs);
  }

  async #judge(entry: Entry, { partMs }: Search): Promise<void> {
    // It has had its trials, but the answer was lost or it is being replayed. A short one shows whether the cause is gone.
    const isKnown = this.#suspects.get(keyOf(entry)) === 'too slow';
    for (const milliseconds of isKnown ? [partMs] : Array<number>(TRIALS).fill(this.#timeoutMs)) {
      const verdict = await this.#trial(entry, milliseconds);
      if (verdict === 'stored') return;
      if (verdict === 'unclear') {
        this.#suspect([entry], 'timed out');
        throw new RowsTimedOut(this.#timeoutMs);
      }
    }
    this.#suspect([entry], 'too slow');
    entry.rejection = {
      reason: 'store_rejected',
      message: `ClickHouse takes more than ${this.#timeoutMs / 1000} s over this message's rows, and not over others of their size`,
    };
  }

  /**
   * The reference rows are inserted halfway through the suspect's wait. Before or after it, they could succeed on a
   * server that was stalled only in between.
   */
  async #trial(entry: Entry, milliseconds: number): Promise<Verdict> {
    const ended = new AbortController();
    let isServerFast = false;
    const comparing = pause(milliseconds / 2, ended.signal)
      .then(async () => {
        if (ended.signal.aborted) return;
        isServerFast = await this.#reference.areInsertedWithin(milliseconds * SHARE_FOR_REFERENCE, entry);
      })
      // Whatever kept the reference rows out leaves the trial unclear.
      .catch(() => {});
    try {
      if (await this.#tryWrite([entry], milliseconds)) return 'stored';
      return isServerFast ? 'too slow' : 'unclear';
    } finally {
      ended.abort();
      await comparing;
    }
  }

  /** False if it timed out. */
  async #tryWrite(entries: readonly Entry[], milliseconds: number): Promise<boolean> {
    try {
      await this.#writer.write(entries, milliseconds);
    } catch (error) {
      if (error instanceof RowsTimedOut) return false;
      throw error;
    }
    for (const entry of entries) this.#suspects.delete(keyOf(entry));
    this.#reference.remember(entries);
    return true;
  }

  #suspect(entries: readonly Entry[], state: 'timed out' | 'too slow'): void {
    if (this.#suspects.size > MAX_SUSPECTS) this.#suspects.clear();
    for (const entry of entries) this.#suspects.set(keyOf(entry), state);
    this.#forgetting.refresh();
  }
}
