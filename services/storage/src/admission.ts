// Which records may be stored, and for how long.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { matchesFilters } from '@annals/filter';
import type { ErasedRows, LedgerParts, VerifiedState } from '@annals/ledger';
import {
  type AuditRecord,
  type Channel,
  computeRowIds,
  countRecordRows,
  fanOutRows,
  isExpired,
  monthOf,
  nameOfMonth,
  type Rejection,
  type RetentionKey,
  retentionMonths,
} from '@annals/record';
import { ITEMS_PER_TICK, Outage } from '@annals/runtime';
import type { EncodedRecords, MessageRecords } from '@annals/storage-api';
import { dating } from './dating.ts';
import type { Enrich } from './enrichment/enrich.ts';
import { type Entry, entryOf } from './entry.ts';

const DAY_MS = 24 * 60 * 60 * 1000;
/** ClickHouse has no earlier time. */
const EARLIEST = Date.UTC(1900, 0);

const outOfRange = (rule: string): Rejection => ({ reason: 'time_out_of_range', message: `occurredAt ${rule}` });

/** Throws if one of the entries is of the month that is being expired. It is stored once that has ended. */
export function refuseSweptMonth({ head: { sweepMonth } }: VerifiedState, entries: readonly Entry[]): void {
  if (sweepMonth !== null && entries.some(({ occurredAt }) => monthOf(occurredAt) === sweepMonth))
    throw new Outage(`Rows of ${nameOfMonth(sweepMonth)} wait while retention runs on that month`);
}

/** A record that waits as it came. What becomes of it depends on the stores, or it is too much work for one turn. */
interface Loose extends Omit<MessageRecords, 'records'> {
  record: AuditRecord;
  retentionKey: RetentionKey;
}

/** The `EncodedRecords` of `LocalStorage`: an item for each record of one message. */
export type PreparedRecords = (Entry | Loose)[] & EncodedRecords;

const isLoose = (item: Entry | Loose): item is Loose => 'record' in item;

type AdmissionDependencies = Pick<LedgerParts, 'ledger' | 'retention' | 'eventNames' | 'clickhouse' | 'postgres'>;

export class Admission {
  readonly #dependencies: AdmissionDependencies;
  readonly #erased: ErasedRows;
  readonly #enrich: Enrich;

  constructor(dependencies: AdmissionDependencies, erased: ErasedRows, enrich: Enrich) {
    this.#dependencies = dependencies;
    this.#erased = erased;
    this.#enrich = enrich;
  }

  encode({ channel, address, records }: MessageRecords): PreparedRecords {
    const now = Date.now();
    // One that is in its last month may expire while it waits.
    const nextMonth = monthOf(now) + 1;
    let rows = 0;
    return records.map((record) => {
      const { occurredAt } = record.facts;
      const loose = { record, channel, address, retentionKey: this.#retentionKey(record, channel) };
      rows += countRecordRows(record);
      if (rows > ITEMS_PER_TICK || occurredAt === null || occurredAt > now + DAY_MS) return loose;
      // No policy that is in force keeps a row for less long than this process's own does.
      if (
        isExpired(occurredAt, retentionMonths([this.#dependencies.retention.configured], loose.retentionKey), nextMonth)
      )
        return loose;
      try {
        return this.#entryOf(loose, occurredAt, true);
      } catch {
        // It fails again when it is stored, which is where faults are reported and waited out.
        return loose;
      }
    }) as PreparedRecords;
  }

  /** An entry for each record, with a rejection if its time is surely wrong, or if its rows would vanish once stored. */
  async entriesOf(batch: readonly PreparedRecords[]): Promise<Entry[][]> {
    const { ledger, retention } = this.#dependencies;
    await retention.recordConfigured();
    const known = await ledger.cached();
    const entries = await this.#under(known, batch);
    // A hold or an erasure of a moment ago may change a rejection, and a sweep may have ended.
    const isSettled =
      known.head.sweepMonth === null && !entries.some((some) => some.some(({ rejection }) => rejection));
    if (isSettled) return entries;
    const verified = await ledger.current();
    const current = verified.state === known.state ? entries : await this.#under(verified, batch);
    refuseSweptMonth(
      verified,
      current.flat().filter(({ rejection }) => !rejection),
    );
    return current;
  }

  async #under(verified: VerifiedState, batch: readonly PreparedRecords[]): Promise<Entry[][]> {
    const now = new Date();
    const thisMonth = monthOf(now.getTime());
    const { policies, holds } = this.#dependencies.retention.getRules(verified.state);
    const isErased = await this.#erased.load(verified);
    // The writer drops such a record. It must leave no dead letter either, and no note of its arrival.
    const isAllErased = (record: AuditRecord): boolean => isErased !== null && computeRowIds(record).every(isErased);
    const loose = batch.flatMap((prepared) => prepared.filter(isLoose).map(({ record }) => record));
    const timeOf = await dating(
      this.#dependencies,
      loose.filter((record) => record.facts.occurredAt === null && !isAllErased(record)),
      now,
    );

    function rejectionOf({ record }: Loose, { occurredAt, receipt, retentionMonths: months }: Entry): Rejection | null {
      if (occurredAt > now.getTime() + DAY_MS) return outOfRange('is more than 24 hours ahead');
      if (!isExpired(occurredAt, months, thisMonth) || isAllErased(record)) return null;
      const isHeld =
        holds.length > 0 &&
        fanOutRows(record, occurredAt).some((row) =>
          holds.some((hold) => matchesFilters(hold, { ...row, ...receipt })),
        );
      if (!isHeld) return outOfRange(`is already past its retention of ${months} months`);
      return occurredAt < EARLIEST ? outOfRange('is before 1900') : null;
    }

    const all: Entry[][] = [];
    let made = 0;
    for (const prepared of batch) {
      const entries: Entry[] = [];
      for (const item of prepared) {
        if (isLoose(item) && ++made % ITEMS_PER_TICK === 0) await nextTurn();
        const entry = isLoose(item) ? this.#entryOf(item, timeOf(item.record), false) : item;
        entry.retentionMonths = retentionMonths(policies, entry.retentionKey);
        entry.rejection = isLoose(item) ? rejectionOf(item, entry) : null;
        entries.push(entry);
      }
      all.push(entries);
    }
    return all;
  }

  #retentionKey({ format, facts }: AuditRecord, channel: Channel): RetentionKey {
    // The copy of an own event that an ingestor reads from NATS may be the first to arrive.
    const isOwn =
      channel === 'annals' ||
      (format === 'cloudevents' && facts.producer === this.#dependencies.eventNames.ANNALS_EVENT_SOURCE);
    const { tenantId, eventType, metadata } = facts;
    return { format, tenantId, eventType, metadata, isOwn };
  }

  #entryOf({ record, channel, address, retentionKey }: Loose, occurredAt: number, packs: boolean): Entry {
    const { geo, device } = this.#enrich(record.facts);
    return entryOf(record, occurredAt, { format: record.format, channel, address, geo, device }, packs, retentionKey);
  }
}
