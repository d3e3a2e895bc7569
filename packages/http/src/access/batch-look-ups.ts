/**
 * Turns a function that looks up many ids into a function that looks up one. One batch runs at a time, and the ids that
 * are requested meanwhile form the next batch. A result therefore always comes from a query that began after the call.
 */
export function batchLookUps<Item>(
  findAll: (ids: string[]) => Promise<ReadonlyMap<string, Item>>,
): (id: string) => Promise<Item | undefined> {
  let previous: Promise<unknown> = Promise.resolve();
  let next: { ids: Set<string>; found: Promise<ReadonlyMap<string, Item>> } | undefined;
  return async (id) => {
    if (!next) {
      const ids = new Set<string>();
      const found = previous.then(() => {
        next = undefined;
        return findAll([...ids]);
      });
      previous = found.catch(() => {});
      next = { ids, found };
    }
    next.ids.add(id);
    return (await next.found).get(id);
  };
}
