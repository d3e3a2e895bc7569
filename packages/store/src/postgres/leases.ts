// The one mechanism behind every queue in Postgres: exports, removal jobs and Annals' own events.
//
// Each item has a time at which it is next due. A process leases an item by moving that time a few seconds ahead, which
// hides the item from other processes. If the process dies, the item falls due again and another process takes it.
import type { Fragment, Transaction } from './connection.ts';

export interface LeasedTable {
  /** A table in the schema `annals`, whose primary key is `id`. */
  table: string;
  /** The column that says when an item may next be leased. */
  dueColumn: string;
  leaseSeconds: number;
}

/** Which of the due items to lease, as pieces of SQL. */
export interface LeaseRequest {
  /** Joins other relations to the table, for use in `where` and `orderBy`. */
  join?: Fragment;
  where: Fragment;
  orderBy: Fragment;
  limit: number;
  /** Other columns to set on the leased items. */
  set?: Fragment;
  returning: Fragment;
}

/** SQL that makes an item due after `seconds`. With `null`, the item is never due again. */
export const setDueAfter = (sql: Transaction, { dueColumn }: LeasedTable, seconds: number | null): Fragment =>
  sql`${sql(dueColumn)} = ${seconds === null ? sql`NULL` : sql`now() + make_interval(secs => ${seconds})`}`;

/**
 * Leases items that are due, and returns them in no particular order. It skips items that another process is leasing.
 */
export function leaseItems<Item extends object>(
  sql: Transaction,
  queue: LeasedTable,
  { join, where, orderBy, limit, set, returning }: LeaseRequest,
): Promise<Item[]> {
  const table = sql(queue.table);
  // Without MATERIALIZED, Postgres may run the selection more than once and so lease more items than the limit.
  return sql<Item[]>`
    WITH chosen AS MATERIALIZED (
      SELECT id AS chosen_id FROM annals.${table} AS item ${join ?? sql``}
      WHERE ${sql(queue.dueColumn)} <= now() AND ${where}
      ORDER BY ${orderBy} LIMIT ${limit} FOR UPDATE OF item SKIP LOCKED)
    UPDATE annals.${table} SET ${setDueAfter(sql, queue, queue.leaseSeconds)} ${set ? sql`, ${set}` : sql``}
    FROM chosen WHERE id = chosen_id
    RETURNING ${returning}`;
}
