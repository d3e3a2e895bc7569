// Counts of the very rows that a list with the same filters gives, by the version that readers get.
import { type CountedFieldName, compileGroupKey, type Filters, parseGroupKey } from '@annals/filter';
import { LimitExceeded } from '@annals/runtime';
import { Parameters } from '../clickhouse/parameters.ts';
import type { View } from './view.ts';

export const INTERVALS = ['minute', 'hour', 'day', 'week', 'month', 'year'] as const;

const MAX_POINTS = 100_000;
/** About what a point takes in JSON. */
const POINT_BYTES = 64;

export interface StatsRequest {
  filters: Filters;
  interval: (typeof INTERVALS)[number];
  timeZone: string;
  /** The field whose top values are wanted, and how many. */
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

export interface Stats {
  total: number;
  distinct: number | null;
  series: Series;
  top: (Tally & { value: string | number | null; series: Series })[];
}

const selectGroupKey = (field: CountedFieldName | undefined): string => (field ? compileGroupKey(field) : "''");

export async function statsOf(view: View, request: StatsRequest): Promise<Stats> {
  const { filters, interval, timeZone, by, limit, distinct } = request;
  const bound = new Parameters();
  const zone = bound.text(timeZone);
  const start = `toUnixTimestamp(toDateTime(dateTrunc(${bound.text(interval)}, occurred_at, ${zone}), ${zone}))`;
  const rowsBy = (field: CountedFieldName | undefined): string => `(
    SELECT ${start} AS start, ${selectGroupKey(field)} AS value, ${selectGroupKey(distinct)} AS other
    ${(field ?? distinct) ? view.fromCurrentVersions(bound, filters) : `${view.matching(bound, filters)} GROUP BY id, occurred_at`})`;
  const measures = "count() AS rows, uniqExactIf(other, other != '')";
  const tally = (count: number, different: number): Tally => ({ count, distinct: distinct ? different : null });

  async function seriesBy(
    field: CountedFieldName | undefined,
    values: string[],
  ): Promise<{ whole: Tally; series: Map<string, Series> }> {
    type Point = [isWhole: number, value: string, start: number, count: number, different: number];
    const points = await view.select<Point>(
      `SELECT grouping(start), value, start, ${measures} FROM ${rowsBy(field)} WHERE has(${bound.texts(values)}, value)
       GROUP BY GROUPING SETS ((value, start), ()) ORDER BY start LIMIT ${MAX_POINTS + 2}`,
      bound,
    );
    if (points.length > MAX_POINTS + 1) {
      throw new LimitExceeded(
        `That is more than ${MAX_POINTS.toLocaleString('en')} points. Take a longer interval or a shorter period`,
      );
    }
    view.claimMemory(points.length * POINT_BYTES);
    const [, , , count = 0, different = 0] = points.find(([isWhole]) => isWhole) ?? [];
    const series = new Map(values.map((value): [string, Series] => [value, []]));
    for (const [isWhole, value, seconds, ...measured] of points) {
      if (!isWhole) series.get(value)?.push({ time: new Date(seconds * 1000), ...tally(...measured) });
    }
    return { whole: tally(count, different), series };
  }

  const { whole, series } = await seriesBy(undefined, ['']);
  const stats: Stats = { total: whole.count, distinct: whole.distinct, series: series.get('') ?? [], top: [] };
  if (!by || stats.total === 0) return stats;
  const top = await view.select<[value: string, count: number, different: number]>(
    `SELECT value, ${measures} FROM ${rowsBy(by)} GROUP BY value ORDER BY rows DESC, value LIMIT ${bound.bind('UInt32', limit)}`,
    bound,
  );
  const ofTop = await seriesBy(
    by,
    top.map(([value]) => value),
  );
  stats.top = top.map(([value, ...measured]) => ({
    value: parseGroupKey(by, value),
    ...tally(...measured),
    series: ofTop.series.get(value) ?? [],
  }));
  return stats;
}
