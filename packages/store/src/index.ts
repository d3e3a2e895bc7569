import type { ClickHouse } from './clickhouse/connection.ts';
import type { Postgres } from './postgres/connection.ts';

export * from './clickhouse/connection.ts';
export { RowsRefused } from './clickhouse/faults.ts';
export { type Filters, MATCHED_FACTS } from './clickhouse/filters.ts';
export * from './clickhouse/insert-rows.ts';
export * from './clickhouse/list-rows.ts';
export { checkReadable, storedTimes, type Version, versionsOfRow } from './clickhouse/versions.ts';
export * from './examine.ts';
export { tellOfSuppressed } from './postgres/alert-budget.ts';
export * from './postgres/arrival-times.ts';
export * from './postgres/connection.ts';
export * from './postgres/dead-letters.ts';
export * from './postgres/own-events.ts';
export * from './postgres/quarantine.ts';
export * from './postgres/sources.ts';

export interface Stores {
  clickhouse: ClickHouse;
  postgres: Postgres;
}
