/**
 * Makes a look-up of one item from a look-up of many. One batch runs at a time, and what is asked for meanwhile forms the
 * next. An answer therefore always comes from a look-up that began after its question.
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
