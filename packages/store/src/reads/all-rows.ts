// Reads any number of rows, a period at a time, so that ClickHouse never has to sort them all at once.
import { type Filters, MIB } from '@annals/record';
import { Parameters } from '../clickhouse/parameters.ts';
import { rowsIn, type Versions } from './rows.ts';
import type { View } from './view.ts';

const HOUR_MS = 3_600_000;
/** About what a row takes beside its JSON fields. */
const ROW_BYTES = 600;
/** A period ends once it holds this much. An hour that holds more is sorted on ClickHouse's disk. */
const PERIOD_BYTES = 128 * MIB;

export interface Period {
  from: number;
  to: number;
  /** Estimates, in which a row may count more than once. */
  rows: number;
  bytes: number;
}

/** Periods that between them hold every row that passes the filters now, oldest first. */
export async function periodsOf(view: View, filters: Filters): Promise<Period[]> {
  const bound = new Parameters();
  const hours = await view.select<[hour: number, rows: number, bytes: number]>(
    `SELECT toInt64(floor(toUnixTimestamp64Milli(occurred_at) / ${HOUR_MS})) AS hour, count(), sum(free_text_bytes + ${ROW_BYTES})
     ${view.matching(bound, filters)} GROUP BY hour ORDER BY hour`,
    bound,
  );
  const periods: Period[] = [];
  for (const [hour, rows, bytes] of hours) {
    const to = Math.min((hour + 1) * HOUR_MS, filters.to ?? Number.POSITIVE_INFINITY);
    const last = periods.at(-1);
    if (last && last.bytes + bytes <= PERIOD_BYTES)
      Object.assign(last, { to, rows: last.rows + rows, bytes: last.bytes + bytes });
    else periods.push({ from: Math.max(hour * HOUR_MS, filters.from ?? Number.NEGATIVE_INFINITY), to, rows, bytes });
  }
  return periods;
}

/** Each row with all its versions, oldest first. */
export async function* allRows(view: View, filters: Filters, periods: readonly Period[]): AsyncGenerator<Versions[]> {
  for (const { from, to } of periods) {
    const bound = new Parameters();
    yield* rowsIn(view, bound, view.versionsOfMatching(bound, { ...filters, from, to }), 'asc');
  }
}
