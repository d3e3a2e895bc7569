const MAX_ENTRIES = 10_000;
const MAX_KEY_LENGTH = 256;

/**
 * Caches the results of a pure function that takes a name. Publishers choose the names, so the cache is bounded: long
 * names are not cached, and the cache is emptied when it is full.
 */
export function memoize<T extends string | boolean | object | null>(compute: (name: string) => T): (name: string) => T {
  const cache = new Map<string, T>();
  return (name) => {
    const cached = cache.get(name);
    if (cached !== undefined) return cached;
    const value = compute(name);
    if (name.length > MAX_KEY_LENGTH) return value;
    if (cache.size >= MAX_ENTRIES) cache.clear();
    cache.set(name, value);
    return value;
  };
}
