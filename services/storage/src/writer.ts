import { type AuditRecord, type Channel, fanOut, type Rejection } from '@annals/record';
import { metric } from '@annals/runtime';
import { type ClickHouse, insertRows, type RowSet, RowsRefused } from '@annals/store';
import { exponentialBuckets, Histogram, type Registry } from 'prom-client';
import type { Enrich } from './enrichment/enrich.ts';
import type { Sized } from './group-commit.ts';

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

/** Enriches entries, fans them out into rows, and inserts them. */
export class Writer {
  readonly #clickhouse: ClickHouse;
  readonly #enrich: Enrich;
  readonly #seconds: Histogram;
  readonly #rows: Histogram;
  #lastReceipt = 0;

  constructor(clickhouse: ClickHouse, enrich: Enrich, registry: Registry) {
    this.#enrich = enrich;
    this.#clickhouse = clickhouse;
    this.#seconds = metric(registry, Histogram, {
      name: 'annals_insert_seconds',
      help: 'How long an insert into ClickHouse took, whether or not it worked',
      buckets: exponentialBuckets(0.01, 2, 12),
    });
    this.#rows = metric(registry, Histogram, {
      name: 'annals_insert_rows',
      help: 'Rows in an insert that worked',
      buckets: exponentialBuckets(1, 4, 10),
    });
  }

  /** If ClickHouse refuses the rows themselves, it halves the entries until those at fault stand alone. */
  async write(entries: readonly Entry[]): Promise<void> {
    try {
      const timed = this.#seconds.startTimer();
      await insertRows(this.#clickhouse, this.#rowSets(entries)).finally(timed);
      this.#rows.observe(entries.reduce((sum, { rows }) => sum + rows, 0));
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

  *#rowSets(entries: readonly Entry[]): Generator<RowSet> {
    const now = Date.now() * 1000;
    for (const { record, occurredAt, retentionMonths, channel, address } of entries) {
      // No two receipts are equal, since their order decides which version of a row readers get.
      this.#lastReceipt = Math.max(this.#lastReceipt + 1, now);
      const rows = fanOut(record, occurredAt);
      const { geo, device } = this.#enrich(record.facts);
      yield {
        rows,
        receivedAt: this.#lastReceipt,
        channel,
        address,
        geo,
        device,
        format: record.format,
        retentionMonths,
      };
    }
  }
}
