import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { fetchJson } from '../api/client.ts';
import type { Filters, Interval } from '../api/types.ts';
import { useTimeFormatter } from '../time/time.tsx';
import { type Bar, buildBars, chooseInterval } from './bars.ts';

/** How often the counts are refreshed during a live tail. */
export const LIVE_COUNT_INTERVAL_MS = 5000;

export interface Counts {
  total: number;
  interval: Interval;
  bars: Bar[];
}

export function useCounts(filters: Filters, isLive: boolean): UseQueryResult<Counts> {
  const { zone, timeZone } = useTimeFormatter();
  return useQuery({
    queryKey: ['/v1/stats', 'bars', filters, zone],
    // The previous histogram stays on the screen while a zoom loads, so that it keeps the focus.
    placeholderData: keepPreviousData,
    refetchInterval: isLive && LIVE_COUNT_INTERVAL_MS,
    async queryFn({ signal }) {
      const fetchOldestTime = async (): Promise<string | undefined> =>
        (await fetchJson('get', '/v1/events', { query: { ...filters, order: 'asc', limit: 1 }, signal })).data[0]
          ?.occurredAt;
      const to = Math.min(filters.to ? Date.parse(filters.to) : Number.POSITIVE_INFINITY, Date.now());
      const from = Date.parse(filters.from ?? (await fetchOldestTime()) ?? new Date(to).toISOString());
      const interval = chooseInterval(to - from);
      const { total, series } = await fetchJson('get', '/v1/stats', {
        query: { ...filters, interval, timeZone },
        signal,
      });
      return { total, interval, bars: buildBars(series, interval, zone, from, to) };
    },
  });
}
