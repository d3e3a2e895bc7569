import { useQuery } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { call } from '../api/client.ts';
import type { Filters } from '../api/types.ts';

const WAIT_SECONDS = 25;
const REST_MS = 1000;
/** If the page is scrolled further than this, the user is probably reading, so the list is not refreshed. */
const NEAR_TOP_PX = 240;

export interface Tail {
  /** Whether rows have arrived that aren't shown yet. */
  isBehind: boolean;
  error: Error | null;
}

/**
 * Keeps the list current. The feed only signals that a matching row has arrived, and `refresh` then fetches the list,
 * which is sorted and collapsed. The next cursor is taken before each refresh, so no row is missed between the two. A
 * refresh waits while `isListFetching` is true, because a steady flow of rows would otherwise cancel every fetch before
 * it finished.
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
