import type { Delivery, Storage } from '@annals/ingest';
import type { ReportAnswer, SourceReport } from '@annals/own-events';
import { type DeadLetter, fanOutBytes, type Rejection } from '@annals/record';
import type { Context } from '@annals/runtime';
import {
  type Alerting,
  checkQuarantine,
  checkWritable,
  insertDeadLetters,
  recordReport,
  type Stores,
} from '@annals/store';
import { alertingFor } from './alerting.ts';
import { dating } from './dating.ts';
import type { Enrich } from './enrichment/enrich.ts';
import { GroupCommit } from './group-commit.ts';
import { checkTime, retentionMonths } from './retention.ts';
import { StoreHealth } from './store-health.ts';
import { type Entry, Writer } from './writer.ts';

/** Storage in this process. */
export class LocalStorage implements Storage {
  readonly #stores: Stores;
  readonly #retentionMonths: number;
  readonly #alerting: Alerting;
  readonly #commits: GroupCommit<Entry>;
  readonly #clickhouse: StoreHealth;
  readonly #postgres: StoreHealth;

  constructor(stores: Stores, enrich: Enrich, { settings, health, metrics }: Context) {
    this.#stores = stores;
    this.#retentionMonths = settings.ANNALS_RETENTION_MONTHS;
    this.#alerting = alertingFor(settings);
    this.#clickhouse = new StoreHealth(() => checkWritable(stores.clickhouse));
    this.#postgres = new StoreHealth(() => checkQuarantine(stores.postgres));
    const writer = new Writer(stores.clickhouse, enrich, metrics);
    this.#commits = new GroupCommit((entries) => this.#clickhouse.observe(writer.write(entries)));
    health.add('clickhouse', () => this.#clickhouse.check());
    health.add('postgres', () => this.#postgres.check());
  }

  async store(deliveries: readonly Delivery[]): Promise<(Rejection | null)[]> {
    const now = new Date();
    const allRecords = deliveries.flatMap(({ records }) => records);
    const timeOf = await dating(this.#stores, allRecords, now);
    const entries = deliveries.map(({ channel, address, records }) =>
      records.map((record): Entry => {
        const occurredAt = timeOf(record);
        const months = retentionMonths(record.format, this.#retentionMonths);
        return {
          record,
          occurredAt,
          retentionMonths: months,
          channel,
          address,
          rows: record.facts.entityCount,
          bytes: fanOutBytes(record),
          rejection: checkTime(occurredAt, months, now.getTime()),
        };
      }),
    );
    await this.#commits.commit(entries.flat().filter(({ rejection }) => !rejection));
    return entries.map((ofDelivery) => ofDelivery.find(({ rejection }) => rejection)?.rejection ?? null);
  }

  quarantine(letters: readonly DeadLetter[]): Promise<void> {
    return this.#postgres.observe(insertDeadLetters(this.#stores.postgres, letters, this.#alerting));
  }

  report(report: SourceReport): Promise<ReportAnswer> {
    return recordReport(this.#stores.postgres, this.#alerting.names, report);
  }

  async check(): Promise<void> {
    await Promise.all([this.#clickhouse.check(), this.#postgres.check()]);
  }
}
