import { randomBytes } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type ErasedRows, type Footing, type Ledger, newId, writeBatch } from '@annals/custody';
import { type Hash, hashOfReceipt, type Receipt } from '@annals/ledger';
import { type AuditRecord, type Channel, fanOut, hashOfFacts, type Rejection, rowIdsOf } from '@annals/record';
import { metric } from '@annals/runtime';
import { insertLeaves, insertRows, type NewRow, RowsRefused, type SeatedLeaf } from '@annals/store';
import { Counter, exponentialBuckets, Histogram, type Registry } from 'prom-client';
import { refuseSweptMonth } from './admission.ts';
import type { Enrich } from './enrichment/enrich.ts';
import type { Sized } from './group-commit.ts';
import type { StoreHealth } from './store-health.ts';

/** Other work gets a turn after this many rows have been hashed. It is also how many salts are drawn at once. */
const ROWS_A_TURN = 2048;

/** A record on its way into ClickHouse. */
export interface Entry extends Sized {
  record: AuditRecord;
  occurredAt: number;
  retentionMonths: number;
  channel: Channel;
  address: string | null;
  /** Set if the record turns out not to be storable. */
  rejection: Rejection | null;
}

export type Healths = Record<'clickhouse' | 'postgres', StoreHealth>;

interface Draft {
  id: string;
  leaves: SeatedLeaf[];
  /** For each entry, the leaf of each of its rows, or `null` for one that has been erased. */
  records: { entry: Entry; receipt: Receipt; leaves: (SeatedLeaf | null)[] }[];
  erased: number;
}

/** Places and devices come from caches, so equal ones are mostly the same object. */
const isSame = (one: Receipt, other: Receipt): boolean =>
  one.format === other.format &&
  one.channel === other.channel &&
  one.address === other.address &&
  one.geo === other.geo &&
  one.device === other.device;

/** The facts are made again, since a bulk event's can be too large to keep. */
function* rowsOf({ records }: Draft): Generator<NewRow> {
  for (const { entry, receipt, leaves } of records) {
    let at = 0;
    for (const facts of fanOut(entry.record, entry.occurredAt)) {
      const leaf = leaves[at++];
      if (leaf) yield { leaf, facts, receipt };
    }
  }
}

/** Enriches entries, fans them out into rows, and stores those as a batch of the ledger. */
export class Writer {
  readonly #ledger: Ledger;
  readonly #erased: ErasedRows;
  readonly #enrich: Enrich;
  readonly #healths: Healths;
  readonly #seconds: Histogram;
  readonly #rows: Histogram;
  readonly #barred: Counter;
  #lastReceipt = 0;

  constructor(ledger: Ledger, erased: ErasedRows, enrich: Enrich, healths: Healths, registry: Registry) {
    this.#ledger = ledger;
    this.#erased = erased;
    this.#enrich = enrich;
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

  /** If ClickHouse refuses the rows themselves, it halves the entries until those at fault stand alone. */
  async write(entries: readonly Entry[]): Promise<void> {
    try {
      for (let footing = await this.#ledger.known(); !(await this.#attempt(footing, entries)); ) {
        footing = await this.#ledger.current();
        refuseSweptMonth(footing, entries);
      }
    } catch (error) {
      if (!(error instanceof RowsRefused)) throw error;
      const half = entries.length >> 1;
      if (half > 0) {
        await this.write(entries.slice(0, half));
        await this.write(entries.slice(half));
      } else {
        for (const entry of entries) entry.rejection = { reason: 'store_rejected', message: error.message };
      }
    }
  }

  /** False if the footing was out of date, and then nothing is written. */
  async #attempt(footing: Footing, entries: readonly Entry[]): Promise<boolean> {
    const { clickhouse, postgres } = this.#ledger.stores;
    const draft = await this.#draft(footing, entries);
    if (draft.leaves.length > 0) {
      let insertError: unknown;
      const observed = (insert: Promise<void>): Promise<void> =>
        this.#healths.clickhouse
          .observe(insert, (error) => !(error instanceof RowsRefused))
          .catch((error: unknown) => {
            insertError = error;
            throw error;
          });
      const timed = this.#seconds.startTimer();
      const writing = writeBatch(postgres, footing, draft.id, draft.leaves, [
        () => observed(insertLeaves(clickhouse, draft.leaves)),
        () => observed(insertRows(clickhouse, rowsOf(draft))),
      ]);
      if (!(await this.#healths.postgres.observe(writing, (error) => error !== insertError).finally(timed)))
        return false;
      this.#rows.observe(draft.leaves.length);
    }
    this.#barred.inc(draft.erased);
    return true;
  }

  async #draft(footing: Footing, entries: readonly Entry[]): Promise<Draft> {
    const isErased = await this.#erased.asOf(footing);
    const draft: Draft = { id: newId(), leaves: [], records: [], erased: 0 };
    const now = Date.now() * 1000;
    let salts = '';
    let last: { receipt: Receipt; receiptHash: Hash } | undefined;
    for (const entry of entries) {
      const { record, occurredAt, retentionMonths, channel, address } = entry;
      // No two receipts are equal, since their order decides which version of a row readers get.
      this.#lastReceipt = Math.max(this.#lastReceipt + 1, now);
      const receivedAt = this.#lastReceipt;
      const { geo, device } = this.#enrich(record.facts);
      const next = { format: record.format, channel, address, geo, device };
      if (!last || !isSame(last.receipt, next)) last = { receipt: next, receiptHash: hashOfReceipt(next) };
      const { receipt, receiptHash } = last;
      const ids = rowIdsOf(record);
      const leaves: (SeatedLeaf | null)[] = [];
      for (const facts of fanOut(record, occurredAt)) {
        const id = ids[leaves.length] ?? '';
        if (isErased?.(id)) {
          leaves.push(null);
          draft.erased++;
          continue;
        }
        const position = draft.leaves.length;
        const turn = position % ROWS_A_TURN;
        if (turn === 0) {
          if (position > 0) await nextTurn();
          salts = randomBytes(16 * ROWS_A_TURN).toString('hex');
        }
        const salt = salts.slice(32 * turn, 32 * turn + 32);
        const factsHash = hashOfFacts(facts);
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
        leaves.push(leaf);
        draft.leaves.push(leaf);
      }
      draft.records.push({ entry, receipt, leaves });
    }
    return draft;
  }
}
