// Finds the message that makes an insert time out, so that it is quarantined and the others are stored.
//
// The first time-out counts as an outage, and makes every row set of that insert a suspect. When the caller retries,
// the suspects bypass the group commit, and a binary search narrows them down. A single row set is rejected only if it
// times out while ClickHouse quickly accepts reference rows of the same size (`reference-rows.ts`).
import { createHash } from 'node:crypto';
import type { Rejection } from '@annals/record';
import { mapInTicks, Outage, pause } from '@annals/runtime';
import { RowsTimedOut } from '@annals/store';
import { canBeReference, type ReferenceRows } from './reference-rows.ts';
import type { RowSet } from './row-set.ts';
import type { Writer } from './writer.ts';

/**
 * Finding one slow message in a batch of 10,000 takes up to 14 halvings, and each may time out. To keep that search
 * short, each half gets only this share of the time-out.
 */
const SUB_BATCH_TIMEOUT_SHARE = 1 / 6;
/**
 * To prove that ClickHouse is fast, the reference rows must take at most this share of the time that the suspect got.
 */
const REFERENCE_TIMEOUT_SHARE = 1 / 4;
/**
 * A single trial could time out because a connection was lost, or because the server recovered too late for the
 * suspect.
 */
const TRIALS = 2;
const MAX_SEARCHES = 8;
const MAX_SUSPECTS = 200_000;
/** Suspects are forgotten after this long without a time-out. */
const SUSPECT_EXPIRY_MS = 10 * 60_000;

type TrialResult = 'stored' | 'too slow' | 'unclear';

/** The state of one search. Its time-out for a sub-batch grows when ClickHouse proves to be slow for all rows. */
interface Search {
  subBatchTimeoutMs: number;
}

/**
 * Different row sets may share this key. That only makes them suspects together, because a row set is never rejected
 * without a time-out of its own.
 */
const getSuspectKey = ({ content }: RowSet): string => content.hashesAt(0).factsHash;

/** Identifies a batch by all of its rows, so that a repeated request can be recognised. */
async function computeDigest(rowSets: readonly RowSet[]): Promise<string> {
  function* rows(): Generator<string> {
    for (const { content, rows } of rowSets) {
      for (let row = 0; row < rows; row++) {
        const { id, factsHash } = content.hashesAt(row);
        yield `${row} ${id} ${factsHash}`;
      }
    }
  }
  const hash = createHash('sha256');
  await mapInTicks(rows(), (text) => void hash.update(text));
  return hash.digest('hex');
}

export class SlowMessages {
  readonly #writer: Writer;
  readonly #reference: ReferenceRows;
  readonly #idleTimeoutMs: number;
  readonly #suspects = new Map<string, 'timed out' | 'too slow'>();
  readonly #expiryTimer = setTimeout(() => this.#suspects.clear(), SUSPECT_EXPIRY_MS).unref();
  readonly #searches = new Map<string, Promise<(Rejection | null)[]>>();

  constructor(writer: Writer, reference: ReferenceRows, idleTimeoutMs: number) {
    this.#writer = writer;
    this.#reference = reference;
    this.#idleTimeoutMs = idleTimeoutMs;
  }

  /** Writes a group in the ordinary way. If that times out, all of its row sets become suspects. */
  async write(rowSets: readonly RowSet[]): Promise<void> {
    try {
      await this.#writer.write(rowSets, this.#idleTimeoutMs);
      this.#reference.remember(rowSets);
    } catch (error) {
      if (error instanceof RowsTimedOut) this.#markSuspects(rowSets, 'timed out');
      throw error;
    }
  }

  hasSuspect(rowSets: readonly RowSet[]): boolean {
    return this.#suspects.size > 0 && rowSets.some((rowSet) => this.#suspects.has(getSuspectKey(rowSet)));
  }

  /**
   * Stores the row sets in order, and sets a rejection on each that is too slow. A search takes longer than an ingestor
   * in another process waits for an answer, so a repeated request joins the search that is already running.
   */
  async search(rowSets: readonly RowSet[]): Promise<void> {
    const digest = await computeDigest(rowSets);
    let search = this.#searches.get(digest);
    if (!search) {
      if (this.#searches.size >= MAX_SEARCHES) throw new Outage('Storage is behind: ClickHouse is slow');
      search = this.#searchAll(rowSets).finally(() => this.#searches.delete(digest));
      this.#searches.set(digest, search);
    }
    const rejections = await search;
    for (const [index, rowSet] of rowSets.entries()) rowSet.rejection = rejections[index] ?? null;
  }

  async #searchAll(rowSets: readonly RowSet[]): Promise<(Rejection | null)[]> {
    const search = { subBatchTimeoutMs: this.#idleTimeoutMs * SUB_BATCH_TIMEOUT_SHARE };
    if (this.#reference.isEmpty) await this.#storeOneForReference(rowSets, search);
    await this.#split(rowSets, search);
    return rowSets.map(({ rejection }) => rejection);
  }

  /**
   * After a restart there may be no reference rows yet, so this stores one row set first. It picks one whose id is
   * unique in the batch, because the versions of a row must be stored in order.
   */
  async #storeOneForReference(rowSets: readonly RowSet[], { subBatchTimeoutMs }: Search): Promise<void> {
    const byId = Map.groupBy(rowSets, ({ content }) => content.hashesAt(0).id);
    const candidates = [...byId.values()]
      .flatMap((versions) => (versions.length === 1 ? versions : []))
      .filter(canBeReference);
    const rowSet = candidates[Math.floor(Math.random() * candidates.length)];
    if (rowSet && rowSets.length > 1) await this.#tryWrite([rowSet], subBatchTimeoutMs);
  }

  async #split(rowSets: readonly RowSet[], search: Search): Promise<void> {
    const [first] = rowSets;
    if (first && rowSets.length === 1) return this.#storeOrReject(first, search);
    const isKnownSlow = (rowSet: RowSet): boolean => this.#suspects.get(getSuspectKey(rowSet)) === 'too slow';
    if (!rowSets.some(isKnownSlow) && (await this.#tryWrite(rowSets, search.subBatchTimeoutMs))) return;
    const half = rowSets.length >> 1;
    await this.#split(rowSets.slice(0, half), search);
    await this.#split(rowSets.slice(half), search);
    // No message in this sub-batch was at fault, so the server is slow. Raise the time-out, or the rest of the batch
    // would be inserted one record at a time.
    if (!rowSets.some(isKnownSlow))
      search.subBatchTimeoutMs = Math.min(2 * search.subBatchTimeoutMs, this.#idleTimeoutMs);
  }

  async #storeOrReject(rowSet: RowSet, { subBatchTimeoutMs }: Search): Promise<void> {
    // A row set that is known to be too slow comes again if our answer was lost, or if its dead letter is replayed. One
    // short trial is then enough to show whether the cause has gone.
    const isKnown = this.#suspects.get(getSuspectKey(rowSet)) === 'too slow';
    for (const milliseconds of isKnown ? [subBatchTimeoutMs] : Array<number>(TRIALS).fill(this.#idleTimeoutMs)) {
      const result = await this.#runTrial(rowSet, milliseconds);
      if (result === 'stored') return;
      if (result === 'unclear') {
        this.#markSuspects([rowSet], 'timed out');
        throw new RowsTimedOut(this.#idleTimeoutMs);
      }
    }
    this.#markSuspects([rowSet], 'too slow');
    rowSet.rejection = {
      reason: 'store_rejected',
      message: `ClickHouse takes more than ${this.#idleTimeoutMs / 1000} s over this message's rows, and not over others of their size`,
    };
  }

  /**
   * Tries to insert one suspect, and inserts the reference rows halfway through its time-out. If they were inserted
   * before or after the trial, they could succeed on a server that had stalled only during it.
   */
  async #runTrial(rowSet: RowSet, milliseconds: number): Promise<TrialResult> {
    const ended = new AbortController();
    let isServerFast = false;
    const comparing = pause(milliseconds / 2, ended.signal)
      .then(async () => {
        if (ended.signal.aborted) return;
        isServerFast = await this.#reference.areInsertedWithin(milliseconds * REFERENCE_TIMEOUT_SHARE, rowSet);
      })
      // If the reference rows fail for any reason, the trial's result is unclear.
      .catch(() => {});
    try {
      if (await this.#tryWrite([rowSet], milliseconds)) return 'stored';
      return isServerFast ? 'too slow' : 'unclear';
    } finally {
      ended.abort();
      await comparing;
    }
  }

  /** Resolves with `false` if the write timed out. */
  async #tryWrite(rowSets: readonly RowSet[], milliseconds: number): Promise<boolean> {
    try {
      await this.#writer.write(rowSets, milliseconds);
    } catch (error) {
      if (error instanceof RowsTimedOut) return false;
      throw error;
    }
    for (const rowSet of rowSets) this.#suspects.delete(getSuspectKey(rowSet));
    this.#reference.remember(rowSets);
    return true;
  }

  #markSuspects(rowSets: readonly RowSet[], state: 'timed out' | 'too slow'): void {
    if (this.#suspects.size > MAX_SUSPECTS) this.#suspects.clear();
    for (const rowSet of rowSets) this.#suspects.set(getSuspectKey(rowSet), state);
    this.#expiryTimer.refresh();
  }
}
