// Counts exactly the rows that a list with the same filters gives. Each row is grouped by its current version.
import { type CountedFieldName, compileGroupKey, type Filters, parseGroupKey } from '@annals/filter';
import { LimitExceeded } from '@annals/runtime';
import { QueryParameters } from '../clickhouse/parameters.ts';
import type { View } from './view.ts';

export const INTERVALS = ['minute', 'hour', 'day', 'week', 'month', 'year'] as const;

const MAX_POINTS = 100_000;
/** The approximate size of a point in JSON. */
const POINT_BYTES = 64;

export interface StatsRequest {
  filters: Filters;
  interval: (typeof INTERVALS)[number];
  timeZone: string;
  /** Also counts the rows for each of the `limit` most frequent values of this field. */
  by?: CountedFieldName | undefined;
  limit: number;
  /** The field whose different values are counted. */
  distinct?: CountedFieldName | undefined;
}

interface Tally {
  count: number;
  distinct: number | null;
}

type Series = (Tally & { time: Date })[];

export interface RowStats {
  total: number;
  distinct: number | null;
  series: Series;
  top: (Tally & { value: string | number | null; series: Series })[];
}

const selectGroupKey = (field: CountedFieldName | undefined): string => (field ? compileGroupKey(field) : "''");

export async function computeStats(view: View, request: StatsRequest): Promise<RowStats> {
  const { filters, interval, timeZone, by, limit, distinct } = request;
  const params = new QueryParameters();
  const zone = params.text(timeZone);
  const start = `toUnixTimestamp(toDateTime(dateTrunc(${params.text(interval)}, occurred_at, ${zone}), ${zone}))`;
  const selectRows = (field: CountedFieldName | undefined): string => `(
    SELECT ${start} AS start, ${selectGroupKey(field)} AS value, ${selectGroupKey(distinct)} AS other
    ${(field ?? distinct) ? view.fromCurrentVersions(params, filters) : `${view.fromMatchingVersions(params, filters)} GROUP BY id, occurred_at`})`;
  const measures = "count() AS rows, uniqExactIf(other, other != '')";
  const toTally = (count: number, distinctCount: number): Tally => ({
    count,
    distinct: distinct ? distinctCount : null,
  });

  async function countSeries(
    field: CountedFieldName | undefined,
    values: string[],
  ): Promise<{ total: Tally; series: Map<string, Series> }> {
    type Point = [isTotal: number, value: string, start: number, count: number, distinctCount: number];
    const points = await view.select<Point>(
      `SELECT grouping(start), value, start, ${measures} FROM ${selectRows(field)} WHERE has(${params.texts(values)}, value)
       GROUP BY GROUPING SETS ((value, start), ()) ORDER BY start LIMIT ${MAX_POINTS + 2}`,
      params,
    );
    if (points.length > MAX_POINTS + 1) {
      throw new LimitExceeded(
        `That is more than ${MAX_POINTS.toLocaleString('en')} points. Take a longer interval or a shorter period`,
      );
    }
    view.claimMemory(points.length * POINT_BYTES);
    const [, , , count = 0, distinctCount = 0] = points.find(([isTotal]) => isTotal) ?? [];
    const series = new Map(values.map((value): [string, Series] => [value, []]));
    for (const [isTotal, value, seconds, ...measured] of points) {
      if (!isTotal) series.get(value)?.push({ time: new Date(seconds * 1000), ...toTally(...measured) });
    }
    return { total: toTally(count, distinctCount), series };
  }

  const { total, series } = await countSeries(undefined, ['']);
  const stats: RowStats = { total: total.count, distinct: total.distinct, series: series.get('') ?? [], top: [] };
  if (!by || stats.total === 0) return stats;
  const top = await view.select<[value: string, count: number, distinctCount: number]>(
    `SELECT value, ${measures} FROM ${selectRows(by)} GROUP BY value ORDER BY rows DESC, value LIMIT ${params.bind('UInt32', limit)}`,
    params,
  );
  const topCounts = await countSeries(
    by,
    top.map(([value]) => value),
  );
  stats.top = top.map(([value, ...measured]) => ({
    value: parseGroupKey(by, value),
    ...toTally(...measured),
    series: topCounts.series.get(value) ?? [],
  }));
  return stats;
}
