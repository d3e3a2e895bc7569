import { LRUCache } from 'lru-cache';
import type { Caller } from '../caller.ts';
import { Problem } from '../problem.ts';

const MINUTE_MS = 60_000;

/** Counts each caller's requests, a minute at a time from their first. */
export function rateLimiter(perMinute: number): (caller: Caller) => void {
  const minutes = new LRUCache<string, { requests: number }>({ max: 100_000, ttl: MINUTE_MS });
  return ({ kind, id }) => {
    const key = `${kind} ${id}`;
    const minute = minutes.get(key) ?? { requests: 0 };
    if (minute.requests === 0) minutes.set(key, minute);
    if (++minute.requests <= perMinute) return;
    const retryAfter = Math.max(Math.ceil(minutes.getRemainingTTL(key) / 1000), 1);
    throw new Problem(429, `This token may make ${perMinute} requests a minute`, { retryAfter });
  };
}
