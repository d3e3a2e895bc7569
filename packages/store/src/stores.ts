import type { ClickHouse } from './clickhouse/connection.ts';
import type { Postgres } from './postgres/connection.ts';

/** The two stores that together hold one log. */
export interface Stores {
  clickhouse: ClickHouse;
  postgres: Postgres;
}
