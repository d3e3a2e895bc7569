import { randomBytes } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type ErasedRows, type Ledger, newId, type VerifiedState, writeBatch } from '@annals/ledger';
import { MIB } from '@annals/record';
import { metric } from '@annals/runtime';
import {
  insertLeaves,
  insertRowsWithin,
  type NewRow,
  type PositionedLeaf,
  RowsRefused,
  RowsTimedOut,
} from '@annals/store';
import { Counter, exponentialBuckets, Histogram, type Registry } from 'prom-client';
import { refuseSweptMonth } from './admission.ts';
import type { Entry } from './entry.ts';
import type { StoreHealth } from './store-health.ts';

/** Salts are drawn this many at once, and other work gets a turn between two draws. */
const SALTS_PER_DRAW = 2048;
/** Other work also gets a turn after this much has been hashed, since a few wide rows take as long as many others. */
const BYTES_PER_TICK = 4 * MIB;

export type Healths = Record<'clickhouse' | 'postgres', StoreHealth>;

type InsertRows = (rows: Iterable<NewRow>) => Promise<void>;

interface Draft {
  id: string;
  leaves: PositionedLeaf[];
  /** The leaf of each row of the entries, or `null` for one that has been erased. */
  leafOfEach: (PositionedLeaf | null)[];
}

function* rowsOf(entries: readonly Entry[], { leafOfEach }: Draft): Generator<NewRow> {
  let next = 0;
  for (const { content, rows, receipt } of entries) {
    for (let index = 0; index < rows; index++) {
      const leaf = leafOfEach[next++];
      if (leaf) yield { leaf, facts: content.bytesAt(index), receipt };
    }
  }
}

/** Stores entries as a batch of the ledger. */
export class Writer {
  readonly #ledger: Ledger;
  readonly #erased: ErasedRows;
  readonly #healths: Healths;
  readonly #seconds: Histogram;
  readonly #rows: Histogram;
  readonly #barred: Counter;
  #lastReceipt = 0;

  constructor(ledger: Ledger, erased: ErasedRows, healths: Healths, registry: Registry) {
    this.#ledger = ledger;
    this.#erased = erased;
    this.#healths = healths;
    this.#seconds = metric(registry, Histogram, {
      name: 'annals_insert_seconds',
      help: 'How long a batch took to register and insert, whether or not it worked',
      buckets: exponentialBuckets(0.01, 2, 12),
    });
    this.#rows = metric(registry, Histogram, {
      name: 'annals_insert_rows',
      help: 'Rows in an insert that worked',
      buckets: exponentialBuckets(1, 4, 10),
    });
    this.#barred = metric(registry, Counter, {
      name: 'annals_rows_barred_total',
      help: 'Rows that arrived again after they had been erased, and were not stored',
    });
  }

  /**
   * If ClickHouse refuses the rows themselves, it halves the entries until those at fault stand alone.
   * It throws `RowsTimedOut` if ClickHouse is silent over the rows for `silenceMs`.
   */
  async write(entries: readonly Entry[], silenceMs: number): Promise<void> {
    const insert: InsertRows = (rows) => insertRowsWithin(this.#ledger.stores.clickhouse, rows, silenceMs);
    try {
      for (let footing = await this.#ledger.known(); !(await this.#attempt(footing, entries, insert)); ) {
        footing = await this.#ledger.current();
        refuseSweptMonth(footing, entries);
      }
    } catch (error) {
      if (!(error instanceof RowsRefused)) throw error;
      const half = entries.length >> 1;
      if (half > 0) {
        await this.write(entries.slice(0, half), silenceMs);
        await this.write(entries.slice(half), silenceMs);
      } else {
        for (const entry of entries) entry.rejection = { reason: 'store_rejected', message: error.message };
      }
    }
  }

  /** Writes the entries in one attempt, and gives the milliseconds that ClickHouse took over the rows, if it got any. */
  async timeInsert(footing: VerifiedState, entries: readonly Entry[], silenceMs: number): Promise<number | null> {
    let takenMs: number | null = null;
    await this.#attempt(footing, entries, async (rows) => {
      const began = performance.now();
      await insertRowsWithin(this.#ledger.stores.clickhouse, rows, silenceMs);
      takenMs = performance.now() - began;
    });
    return takenMs;
  }

  /** False if the footing was out of date, and then nothing is written. */
  async #attempt(footing: VerifiedState, entries: readonly Entry[], insertRows: InsertRows): Promise<boolean> {
    const { clickhouse, postgres } = this.#ledger.stores;
    const draft = await this.#draft(footing, entries);
    if (draft.leaves.length > 0) {
      let insertError: unknown;
      const observed = (insert: Promise<void>): Promise<void> =>
        this.#healths.clickhouse
          .observe(insert, (error) => !(error instanceof RowsRefused || error instanceof RowsTimedOut))
          .catch((error: unknown) => {
            insertError = error;
            throw error;
          });
      const timed = this.#seconds.startTimer();
      const writing = writeBatch(postgres, footing, draft.id, draft.leaves, [
        () => observed(insertLeaves(clickhouse, draft.leaves)),
        () => observed(insertRows(rowsOf(entries, draft))),
      ]);
      if (!(await this.#healths.postgres.observe(writing, (error) => error !== insertError).finally(timed)))
        return false;
      this.#rows.observe(draft.leaves.length);
    }
    this.#barred.inc(draft.leafOfEach.length - draft.leaves.length);
    return true;
  }

  async #draft(footing: VerifiedState, entries: readonly Entry[]): Promise<Draft> {
    const isErased = await this.#erased.asOf(footing);
    const draft: Draft = { id: newId(), leaves: [], leafOfEach: [] };
    const now = Date.now() * 1000;
    let salts = '';
    let bytesThisTurn = 0;
    for (const { content, rows, bytes, occurredAt, retentionMonths, receiptHash } of entries) {
      // No two receipts are equal, since their order decides which version of a row readers get.
      this.#lastReceipt = Math.max(this.#lastReceipt + 1, now);
      const receivedAt = this.#lastReceipt;
      for (let index = 0; index < rows; index++) {
        bytesThisTurn += bytes / rows;
        if (bytesThisTurn > BYTES_PER_TICK) {
          bytesThisTurn = 0;
          await nextTurn();
        }
        const { id, factsHash } = content.hashesAt(index);
        if (isErased?.(id)) {
          draft.leafOfEach.push(null);
          continue;
        }
        const position = draft.leaves.length;
        const used = position % SALTS_PER_DRAW;
        if (used === 0) {
          if (position > 0) await nextTurn();
          salts = randomBytes(16 * SALTS_PER_DRAW).toString('hex');
        }
        const salt = salts.slice(32 * used, 32 * used + 32);
        const leaf = {
          batch: draft.id,
          position,
          salt,
          id,
          occurredAt,
          factsHash,
          retentionMonths,
          receivedAt,
          receiptHash,
        };
        draft.leafOfEach.push(leaf);
        draft.leaves.push(leaf);
      }
    }
    return draft;
  }
}
