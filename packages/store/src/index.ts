import type { ClickHouse } from './clickhouse/connection.ts';
import type { Postgres } from './postgres/connection.ts';

export * from './backup/clickhouse.ts';
export * from './backup/postgres.ts';
export * from './clickhouse/connection.ts';
export { RowsRefused, RowsTimedOut } from './clickhouse/faults.ts';
export * from './clickhouse/insert-rows.ts';
export type { Parameters } from './clickhouse/parameters.ts';
export type { Piece } from './clickhouse/row-binary.ts';
export * from './clickhouse/stored-times.ts';
export * from './examine.ts';
export * from './identity.ts';
export * from './ledger/index.ts';
export { tellOfSuppressed } from './postgres/alert-budget.ts';
export * from './postgres/arrival-times.ts';
export * from './postgres/connection.ts';
export * from './postgres/dead-letter-pages.ts';
export * from './postgres/dead-letters.ts';
export * from './postgres/exports.ts';
export { JOB_STATUSES } from './postgres/job-queue.ts';
export * from './postgres/keys.ts';
export * from './postgres/own-events.ts';
export * from './postgres/processes.ts';
export * from './postgres/quarantine.ts';
export * from './postgres/reads.ts';
export * from './postgres/sources.ts';
export * from './reads/all-rows.ts';
export * from './reads/pages.ts';
export type { RowKey } from './reads/row-key.ts';
export { type Version, type Versions, versionsOfRow } from './reads/rows.ts';
export * from './reads/stats.ts';
export * from './reads/view.ts';

export interface Stores {
  clickhouse: ClickHouse;
  postgres: Postgres;
}
