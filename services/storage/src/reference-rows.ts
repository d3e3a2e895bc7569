// Tells a slow message from a slow ClickHouse, by timing an insert of as many ordinary rows and bytes.
// Its rows are ones that are stored already. They take the whole real path, and merge away as any redelivery does.
import type { ErasedRows, Ledger, VerifiedState } from '@annals/ledger';
import { isExpired, monthOf, retentionMonths } from '@annals/record';
import { shardsOf } from '@annals/store';
import type { Entry } from './entry.ts';
import type { Writer } from './writer.ts';

const KEPT_ENTRIES = 64;
/** A kept entry stays in memory, so a large one isn't kept. */
const LARGEST_ENTRY_BYTES = 256 * 1024;
/** As many as one group has. To stand for a larger message, these must be faster in proportion. */
const MAX_ROWS = 100_000;
/** This many ids of a bulk message are enough to find every shard that it goes to. */
const SAMPLED_IDS = 256;

export const canBeReference = ({ rejection, bytes }: Entry): boolean => !rejection && bytes <= LARGEST_ENTRY_BYTES;

const idOf = ({ content }: Entry, row = 0): string => content.hashesAt(row).id;

export class ReferenceRows {
  readonly #ledger: Ledger;
  readonly #erased: ErasedRows;
  readonly #writer: Writer;
  #kept: Entry[] = [];

  constructor(ledger: Ledger, erased: ErasedRows, writer: Writer) {
    this.#ledger = ledger;
    this.#erased = erased;
    this.#writer = writer;
  }

  get isEmpty(): boolean {
    return this.#kept.length === 0;
  }

  /** Call it with entries that have just been written. */
  remember(entries: readonly Entry[]): void {
    this.#kept = [...this.#kept, ...entries.slice(-KEPT_ENTRIES).filter(canBeReference)].slice(-KEPT_ENTRIES);
  }

  /** Whether ClickHouse takes an insert of the suspect's size in this time. False if there are no rows to try that with. */
  async areInsertedWithin(milliseconds: number, suspect: Entry): Promise<boolean> {
    const footing = await this.#ledger.current();
    const usable = await this.#onShardsOf(suspect, await this.#stillStorable(footing));
    if (usable.length === 0) return false;

    const copies: Entry[] = [];
    let [rows, bytes] = [0, 0];
    while (rows < MAX_ROWS && (rows < suspect.rows || bytes < suspect.bytes)) {
      for (const entry of usable) {
        copies.push(entry);
        rows += entry.rows;
        bytes += entry.bytes;
      }
    }
    const allowedMs = milliseconds * Math.min(1, bytes / suspect.bytes);
    const takenMs = await this.#writer.timeInsert(footing, copies, allowedMs);
    return takenMs !== null && takenMs <= allowedMs;
  }

  /** A row that has expired or been erased since must not come back. */
  async #stillStorable(footing: VerifiedState): Promise<Entry[]> {
    const isErased = await this.#erased.asOf(footing);
    const { policies } = this.#ledger.rulesIn(footing.state);
    const thisMonth = monthOf(Date.now());
    this.#kept = this.#kept.filter(
      (entry) =>
        !isErased?.(idOf(entry)) &&
        !isExpired(entry.occurredAt, retentionMonths(policies, entry.retentionKey), thisMonth),
    );
    return this.#kept;
  }

  /** One shard may be slow while the others are well, so each shard that the suspect goes to needs an entry. */
  async #onShardsOf(suspect: Entry, entries: readonly Entry[]): Promise<Entry[]> {
    const { clickhouse } = this.#ledger.stores;
    const ids = Array.from({ length: Math.min(suspect.rows, SAMPLED_IDS) }, (_, row) => idOf(suspect, row));
    const needed = new Set(await shardsOf(clickhouse, ids));
    const shards = await shardsOf(
      clickhouse,
      entries.map((entry) => idOf(entry)),
    );
    return needed.isSubsetOf(new Set(shards)) ? entries.filter((_, at) => needed.has(shards[at] ?? -1)) : [];
  }
}
