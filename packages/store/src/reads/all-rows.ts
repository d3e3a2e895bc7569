// Reads any number of rows in chunks, so that ClickHouse never has to sort more than fits in its memory.
import type { Filters } from '@annals/filter';
import { QueryParameters } from '../clickhouse/parameters.ts';
import { compareWithKey, ROW_KEY_COLUMNS, type RowKey } from './row-key.ts';
import { streamRows, type Versions } from './rows.ts';
import type { View } from './view.ts';

const HOUR_MS = 3_600_000;
/**
 * SQL for the approximate size of a row. Without the cast, ClickHouse 26.7 rewrites a running sum of this expression
 * into a query that fails.
 */
const ROW_BYTES = 'toInt64(free_text_bytes + 600)';

export interface SizedPeriod {
  from: number;
  to: number;
  /** `rows` and `bytes` are estimates, because each stored copy of a row is counted. */
  rows: number;
  bytes: number;
}

/**
 * Splits the rows that match the filters at this moment into periods of whole hours, oldest first. Each period is small
 * enough to sort, unless it is a single hour.
 */
export async function splitIntoPeriods(view: View, filters: Filters): Promise<SizedPeriod[]> {
  const params = new QueryParameters();
  const hours = await view.select<[hour: number, rows: number, bytes: number]>(
    `SELECT toInt64(floor(toUnixTimestamp64Milli(occurred_at) / ${HOUR_MS})) AS hour, count(), sum(${ROW_BYTES})
     ${view.fromAllVersions(params, filters)} GROUP BY hour ORDER BY hour`,
    params,
  );
  const periods: SizedPeriod[] = [];
  for (const [hour, rows, bytes] of hours) {
    const to = Math.min((hour + 1) * HOUR_MS, filters.to ?? Number.POSITIVE_INFINITY);
    const last = periods.at(-1);
    if (last && last.bytes + bytes <= view.maxSortBytes)
      Object.assign(last, { to, rows: last.rows + rows, bytes: last.bytes + bytes });
    else periods.push({ from: Math.max(hour * HOUR_MS, filters.from ?? Number.NEGATIVE_INFINITY), to, rows, bytes });
  }
  return periods;
}

/**
 * Finds the keys at which to split an hour that is too large to sort. Times would not work as boundaries, because any
 * number of rows may have the same time.
 */
async function findChunkBoundaries(view: View, filters: Filters): Promise<RowKey[]> {
  const params = new QueryParameters();
  const order = 'ORDER BY occurred_at, event_id, id';
  const firstKeys = await view.select<[number, string, string]>(
    `SELECT ${ROW_KEY_COLUMNS} FROM (
       SELECT occurred_at, event_id, id, intDiv(sum(${ROW_BYTES}) OVER (${order}), ${view.maxSortBytes}) AS stretch
       ${view.fromAllVersions(params, filters)}
     ) WHERE stretch > 0 ${order} LIMIT 1 BY stretch`,
    params,
  );
  return firstKeys.map(([occurredAt, eventId, id]) => ({ occurredAt, eventId, id }));
}

/** Yields each matching row of the periods with all its versions, oldest row first. */
export async function* streamAllRows(
  view: View,
  filters: Filters,
  periods: readonly SizedPeriod[],
): AsyncGenerator<Versions[]> {
  for (const { from, to, bytes } of periods) {
    const periodFilters = { ...filters, from, to };
    const boundaries = bytes > view.maxSortBytes ? await findChunkBoundaries(view, periodFilters) : [];
    for (let index = 0; index <= boundaries.length; index++) {
      const params = new QueryParameters();
      const [start, end] = [boundaries[index - 1], boundaries[index]];
      const inChunk = [...compareWithKey(params, '>=', start), ...compareWithKey(params, '<', end)];
      yield* streamRows(view, params, view.fromAllVersions(params, periodFilters, inChunk), 'asc');
    }
  }
}
