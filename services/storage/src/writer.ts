import { randomBytes } from 'node:crypto';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { type ErasedRows, type LedgerParts, newId, type VerifiedState, writeBatch } from '@annals/ledger';
import { MIB } from '@annals/record';
import { getOrCreateMetric } from '@annals/runtime';
import {
  insertLeaves,
  insertRowsWithTimeout,
  type NewRow,
  type PositionedLeaf,
  RowsRefused,
  RowsTimedOut,
} from '@annals/store';
import { Counter, exponentialBuckets, Histogram, type Registry } from 'prom-client';
import { refuseMonthBeingSwept } from './admission.ts';
import type { RowSet } from './row-set.ts';
import type { StoreHealth } from './store-health.ts';

/** This many salts are generated at once. The writer yields to the event loop between two draws. */
const SALTS_PER_DRAW = 2048;
/** The writer also yields after hashing this many bytes, because a few wide rows take as long as many narrow ones. */
const BYTES_PER_TICK = 4 * MIB;

export type StoreHealths = Record<'clickhouse' | 'postgres', StoreHealth>;

type WriterDependencies = Pick<LedgerParts, 'ledger' | 'clickhouse' | 'postgres'>;

type InsertRows = (rows: Iterable<NewRow>) => Promise<void>;

interface DraftBatch {
  id: string;
  leaves: PositionedLeaf[];
  /** Has one element for each row of the row sets: its leaf, or `null` if the row has been erased. */
  leafByRow: (PositionedLeaf | null)[];
}

function* generateRows(rowSets: readonly RowSet[], { leafByRow }: DraftBatch): Generator<NewRow> {
  let next = 0;
  for (const { content, rows, arrival } of rowSets) {
    for (let index = 0; index < rows; index++) {
      const leaf = leafByRow[next++];
      if (leaf) yield { leaf, facts: content.bytesAt(index), arrival };
    }
  }
}

/** Stores row sets as a batch of the ledger. */
export class Writer {
  readonly #dependencies: WriterDependencies;
  readonly #erased: ErasedRows;
  readonly #healths: StoreHealths;
  readonly #seconds: Histogram;
  readonly #rows: Histogram;
  readonly #barred: Counter;
  #lastReceivedAt = 0;

  constructor(dependencies: WriterDependencies, erased: ErasedRows, healths: StoreHealths, registry: Registry) {
    this.#dependencies = dependencies;
    this.#erased = erased;
    this.#healths = healths;
    this.#seconds = getOrCreateMetric(registry, Histogram, {
      name: 'annals_insert_seconds',
      help: 'How long a batch took to register and insert, whether or not it worked',
      buckets: exponentialBuckets(0.01, 2, 12),
    });
    this.#rows = getOrCreateMetric(registry, Histogram, {
      name: 'annals_insert_rows',
      help: 'Rows in an insert that worked',
      buckets: exponentialBuckets(1, 4, 10),
    });
    this.#barred = getOrCreateMetric(registry, Counter, {
      name: 'annals_rows_barred_total',
      help: 'Rows that arrived again after they had been erased, and were not stored',
    });
  }

  /**
   * Writes the row sets. If ClickHouse refuses the rows themselves, the row sets are halved until each faulty one is
   * alone, and that row set gets a rejection. Throws `RowsTimedOut` if ClickHouse is silent for `idleTimeoutMs` during the
   * insert of the rows.
   */
  async write(rowSets: readonly RowSet[], idleTimeoutMs: number): Promise<void> {
    const { ledger, clickhouse } = this.#dependencies;
    const insert: InsertRows = (rows) => insertRowsWithTimeout(clickhouse, rows, idleTimeoutMs);
    try {
      let verified = await ledger.cached();
      while (!(await this.#attempt(verified, rowSets, insert))) {
        verified = await ledger.current();
        refuseMonthBeingSwept(verified, rowSets);
      }
    } catch (error) {
      if (!(error instanceof RowsRefused)) throw error;
      const half = rowSets.length >> 1;
      if (half > 0) {
        await this.write(rowSets.slice(0, half), idleTimeoutMs);
        await this.write(rowSets.slice(half), idleTimeoutMs);
      } else {
        for (const rowSet of rowSets) rowSet.rejection = { reason: 'store_rejected', message: error.message };
      }
    }
  }

  /**
   * Writes the row sets in one attempt. Returns how many milliseconds the insert of the rows took, or `null` if no row
   * was sent.
   */
  async timeInsert(verified: VerifiedState, rowSets: readonly RowSet[], idleTimeoutMs: number): Promise<number | null> {
    let takenMs: number | null = null;
    await this.#attempt(verified, rowSets, async (rows) => {
      const began = performance.now();
      await insertRowsWithTimeout(this.#dependencies.clickhouse, rows, idleTimeoutMs);
      takenMs = performance.now() - began;
    });
    return takenMs;
  }

  /**
   * Returns false, with nothing written, if the ledger's state has changed since `verified` was read, or if retention
   * is running on one of the rows' months.
   */
  async #attempt(verified: VerifiedState, rowSets: readonly RowSet[], insertRows: InsertRows): Promise<boolean> {
    const { clickhouse, postgres } = this.#dependencies;
    const draft = await this.#draft(verified, rowSets);
    if (draft.leaves.length > 0) {
      // `writeBatch` uses both stores, and each error must count against the health of the store that caused it. Rows
      // that are refused or time out count against neither store.
      let insertError: unknown;
      const isClickHouseFailure = (error: unknown): boolean =>
        !(error instanceof RowsRefused || error instanceof RowsTimedOut);
      const isPostgresFailure = (error: unknown): boolean => error !== insertError;
      const observeInsert = (insert: Promise<void>): Promise<void> =>
        this.#healths.clickhouse.observe(insert, isClickHouseFailure).catch((error: unknown) => {
          insertError = error;
          throw error;
        });
      const stopTimer = this.#seconds.startTimer();
      const writing = writeBatch(postgres, verified, draft.id, draft.leaves, [
        () => observeInsert(insertLeaves(clickhouse, draft.leaves)),
        () => observeInsert(insertRows(generateRows(rowSets, draft))),
      ]);
      const isWritten = await this.#healths.postgres.observe(writing, isPostgresFailure).finally(stopTimer);
      if (!isWritten) return false;
      this.#rows.observe(draft.leaves.length);
    }
    this.#barred.inc(draft.leafByRow.length - draft.leaves.length);
    return true;
  }

  async #draft(verified: VerifiedState, rowSets: readonly RowSet[]): Promise<DraftBatch> {
    const isErased = await this.#erased.load(verified);
    const draft: DraftBatch = { id: newId(), leaves: [], leafByRow: [] };
    const nowMicroseconds = Date.now() * 1000;
    let salts = '';
    let bytesThisTick = 0;
    for (const { content, rows, bytes, occurredAt, retentionMonths, receiptHash } of rowSets) {
      // No two row sets get the same arrival time, because the order of arrival decides which version of a row readers
      // get.
      this.#lastReceivedAt = Math.max(this.#lastReceivedAt + 1, nowMicroseconds);
      const receivedAt = this.#lastReceivedAt;
      for (let index = 0; index < rows; index++) {
        bytesThisTick += bytes / rows;
        if (bytesThisTick > BYTES_PER_TICK) {
          bytesThisTick = 0;
          await yieldToEventLoop();
        }
        const { id, factsHash } = content.hashesAt(index);
        if (isErased?.(id)) {
          draft.leafByRow.push(null);
          continue;
        }
        const position = draft.leaves.length;
        const used = position % SALTS_PER_DRAW;
        if (used === 0) {
          if (position > 0) await yieldToEventLoop();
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
        draft.leafByRow.push(leaf);
        draft.leaves.push(leaf);
      }
    }
    return draft;
  }
}
