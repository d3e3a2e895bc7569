import { LRUCache } from 'lru-cache';
import type { Caller } from '../caller.ts';
import { Problem } from '../problem.ts';

const MINUTE_MS = 60_000;

/** Counts each caller's requests in a one-minute window that starts at the first request, and throws a 429 past the limit. */
export function createRateLimiter(perMinute: number): (caller: Caller) => void {
  const windows = new LRUCache<string, { requests: number }>({ max: 100_000, ttl: MINUTE_MS });
  return ({ kind, id }) => {
    const key = `${kind} ${id}`;
    const window = windows.get(key) ?? { requests: 0 };
    if (window.requests === 0) windows.set(key, window);
    if (++window.requests <= perMinute) return;
    const retryAfter = Math.max(Math.ceil(windows.getRemainingTTL(key) / 1000), 1);
    throw new Problem(429, `This token may make ${perMinute} requests a minute`, { retryAfter });
  };
}
