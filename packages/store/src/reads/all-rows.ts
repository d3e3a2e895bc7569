// Reads any number of rows, a stretch at a time, so that ClickHouse never has to sort more than fits in its memory.
import type { Filters } from '@annals/filter';
import { Parameters } from '../clickhouse/parameters.ts';
import { comparedTo, KEY, type RowKey } from './row-key.ts';
import { rowsIn, type Versions } from './rows.ts';
import type { View } from './view.ts';

const HOUR_MS = 3_600_000;
/** About what a row takes. Without the cast, ClickHouse 26.7 rewrites a running sum of it into a query that fails. */
const ROW_BYTES = 'toInt64(free_text_bytes + 600)';

export interface Period {
  from: number;
  to: number;
  /** Estimates, in which a row may count more than once. */
  rows: number;
  bytes: number;
}

/** Periods of whole hours that between them hold every row that passes the filters now, oldest first. */
export async function periodsOf(view: View, filters: Filters): Promise<Period[]> {
  const bound = new Parameters();
  const hours = await view.select<[hour: number, rows: number, bytes: number]>(
    `SELECT toInt64(floor(toUnixTimestamp64Milli(occurred_at) / ${HOUR_MS})) AS hour, count(), sum(${ROW_BYTES})
     ${view.fromAllVersions(bound, filters)} GROUP BY hour ORDER BY hour`,
    bound,
  );
  const periods: Period[] = [];
  for (const [hour, rows, bytes] of hours) {
    const to = Math.min((hour + 1) * HOUR_MS, filters.to ?? Number.POSITIVE_INFINITY);
    const last = periods.at(-1);
    if (last && last.bytes + bytes <= view.bytesAtOnce)
      Object.assign(last, { to, rows: last.rows + rows, bytes: last.bytes + bytes });
    else periods.push({ from: Math.max(hour * HOUR_MS, filters.from ?? Number.NEGATIVE_INFINITY), to, rows, bytes });
  }
  return periods;
}

/** The keys at which to cut an hour that holds too much. Times won't do, since any number of rows may share one. */
async function cutsIn(view: View, filters: Filters): Promise<RowKey[]> {
  const bound = new Parameters();
  const order = 'ORDER BY occurred_at, event_id, id';
  const firsts = await view.select<[number, string, string]>(
    `SELECT ${KEY} FROM (
       SELECT occurred_at, event_id, id, intDiv(sum(${ROW_BYTES}) OVER (${order}), ${view.bytesAtOnce}) AS stretch
       ${view.fromAllVersions(bound, filters)}
     ) WHERE stretch > 0 ${order} LIMIT 1 BY stretch`,
    bound,
  );
  return firsts.map(([occurredAt, eventId, id]) => ({ occurredAt, eventId, id }));
}

/** Each row with all its versions, oldest first. */
export async function* allRows(view: View, filters: Filters, periods: readonly Period[]): AsyncGenerator<Versions[]> {
  for (const { from, to, bytes } of periods) {
    const within = { ...filters, from, to };
    const cuts = bytes > view.bytesAtOnce ? await cutsIn(view, within) : [];
    for (let at = 0; at <= cuts.length; at++) {
      const bound = new Parameters();
      const [start, end] = [cuts[at - 1], cuts[at]];
      const stretch = [...comparedTo(bound, '>=', start), ...comparedTo(bound, '<', end)];
      yield* rowsIn(view, bound, view.fromAllVersions(bound, within, stretch), 'asc');
    }
  }
}
