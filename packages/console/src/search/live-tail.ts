import { useQuery } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { call } from '../api/client.ts';
import type { Filters } from '../api/types.ts';

const WAIT_SECONDS = 25;
const REST_MS = 1000;
/** Scrolled further than this, someone is reading, and the list holds still. */
const NEAR_TOP_PX = 240;

export interface Tail {
  /** Rows have arrived that aren't shown yet. */
  isBehind: boolean;
  error: Error | null;
}

/**
 * The feed only tells that a matching row has arrived, and `refresh` then reads the list, which orders and collapses.
 * Each refresh comes after the cursor that is next waited on was taken, so no row falls between the two. It waits
 * while the list `isReading`, or a steady flow would cancel each read before it had ended.
 */
export function useLiveTail(filters: Filters, isLive: boolean, isReading: boolean, refresh: () => unknown): Tail {
  const place = useRef<{ of: string; cursor: string }>(null);
  const [isBehind, setBehind] = useState(false);
  const { error } = useQuery({
    queryKey: ['/v1/feed', filters],
    enabled: isLive,
    refetchInterval: REST_MS,
    gcTime: 0,
    async queryFn({ signal }) {
      const [of, query] = [JSON.stringify(filters), { ...filters, limit: 1 }];
      if (place.current?.of === of) {
        const waiting = { ...query, cursor: place.current.cursor, wait: WAIT_SECONDS };
        const { data, nextCursor } = await call('get', '/v1/feed', { query: waiting, signal });
        place.current = data.length === 0 ? { of, cursor: nextCursor } : null;
        if (place.current) return null;
      }
      const { nextCursor } = await call('get', '/v1/feed', { query: { ...query, start: 'now' }, signal });
      place.current = { of, cursor: nextCursor };
      setBehind(true);
      return null;
    },
  });

  const catchUp = useEffectEvent(() => {
    if (window.scrollY > NEAR_TOP_PX) return;
    setBehind(false);
    refresh();
  });
  useEffect(() => {
    if (!isBehind || !isLive || isReading) return undefined;
    catchUp();
    const onScroll = (): void => catchUp();
    window.addEventListener('scroll', onScroll);
    return () => window.removeEventListener('scroll', onScroll);
  }, [isBehind, isLive, isReading]);

  return { isBehind: isLive && isBehind && window.scrollY > NEAR_TOP_PX, error: isLive ? error : null };
}
