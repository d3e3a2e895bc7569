// Tells a slow message from a slow ClickHouse, by timing an insert of ordinary rows that is as large as the message.
// Those reference rows are already stored. They take the normal write path, and then merge away like any redelivery.
import type { ErasedRows, LedgerParts, VerifiedState } from '@annals/ledger';
import { computeRetentionMonths, isExpired, toMonthNumber } from '@annals/record';
import { findShards } from '@annals/store';
import type { RowSet } from './row-set.ts';
import type { Writer } from './writer.ts';

const MAX_ROW_SETS = 64;
/** A reference row set stays in memory, so a larger row set isn't used as one. */
const MAX_ROW_SET_BYTES = 256 * 1024;
/**
 * The most rows in one group commit. To stand in for a larger message, the reference rows must be faster in proportion.
 */
const MAX_ROWS = 100_000;
/** This many ids of a bulk message are enough to find every shard that it goes to. */
const SAMPLED_IDS = 256;

export const canBeReference = ({ rejection, bytes }: RowSet): boolean => !rejection && bytes <= MAX_ROW_SET_BYTES;

const getRowId = ({ content }: RowSet, row = 0): string => content.hashesAt(row).id;

type ReferenceDependencies = Pick<LedgerParts, 'ledger' | 'retention' | 'clickhouse'>;

export class ReferenceRows {
  readonly #dependencies: ReferenceDependencies;
  readonly #erased: ErasedRows;
  readonly #writer: Writer;
  #kept: RowSet[] = [];

  constructor(dependencies: ReferenceDependencies, erased: ErasedRows, writer: Writer) {
    this.#dependencies = dependencies;
    this.#erased = erased;
    this.#writer = writer;
  }

  get isEmpty(): boolean {
    return this.#kept.length === 0;
  }

  /** Keeps some of the row sets that have just been written, as future reference rows. */
  remember(rowSets: readonly RowSet[]): void {
    this.#kept = [...this.#kept, ...rowSets.slice(-MAX_ROW_SETS).filter(canBeReference)].slice(-MAX_ROW_SETS);
  }

  /**
   * Whether ClickHouse accepts an insert of the suspect's size within this time. Returns false if there are no
   * reference rows to try.
   */
  async areInsertedWithin(milliseconds: number, suspect: RowSet): Promise<boolean> {
    const verified = await this.#dependencies.ledger.current();
    const usable = await this.#selectOnSameShards(suspect, await this.#pruneRemoved(verified));
    if (usable.length === 0) return false;

    const copies: RowSet[] = [];
    let [rows, bytes] = [0, 0];
    while (rows < MAX_ROWS && (rows < suspect.rows || bytes < suspect.bytes)) {
      for (const rowSet of usable) {
        copies.push(rowSet);
        rows += rowSet.rows;
        bytes += rowSet.bytes;
      }
    }
    const allowedMs = milliseconds * Math.min(1, bytes / suspect.bytes);
    const takenMs = await this.#writer.timeInsert(verified, copies, allowedMs);
    return takenMs !== null && takenMs <= allowedMs;
  }

  /**
   * Drops the row sets that have expired or been erased since they were written, because those must not be stored
   * again.
   */
  async #pruneRemoved(verified: VerifiedState): Promise<RowSet[]> {
    const isErased = await this.#erased.load(verified);
    const { policies } = this.#dependencies.retention.getRules(verified.state);
    const thisMonth = toMonthNumber(Date.now());
    this.#kept = this.#kept.filter(
      (rowSet) =>
        !isErased?.(getRowId(rowSet)) &&
        !isExpired(rowSet.occurredAt, computeRetentionMonths(policies, rowSet.retentionKey), thisMonth),
    );
    return this.#kept;
  }

  /**
   * One shard may be slow while the others are healthy. So this returns the row sets on the suspect's shards, or none
   * unless each of those shards has one.
   */
  async #selectOnSameShards(suspect: RowSet, rowSets: readonly RowSet[]): Promise<RowSet[]> {
    const { clickhouse } = this.#dependencies;
    const ids = Array.from({ length: Math.min(suspect.rows, SAMPLED_IDS) }, (_, row) => getRowId(suspect, row));
    const needed = new Set(await findShards(clickhouse, ids));
    const shards = await findShards(
      clickhouse,
      rowSets.map((rowSet) => getRowId(rowSet)),
    );
    return needed.isSubsetOf(new Set(shards)) ? rowSets.filter((_, at) => needed.has(shards[at] ?? -1)) : [];
  }
}
