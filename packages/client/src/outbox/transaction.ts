import { currentScope, inScope } from '../scope.ts';
import { type Database, insertEntries } from './database.ts';

/**
 * Ties the domain events that `work` emits to an open transaction: they are written in it when `work` has ended well,
 * and so are recorded only if it commits. If that write fails, this rejects.
 */
export async function withinTransaction<T>(tx: Database, work: () => T | PromiseLike<T>): Promise<T> {
  const outer = currentScope();
  const held = { entries: [] as string[], isOpen: true };
  const result = await inScope({ ...outer, held }, async () => work()).finally(() => {
    held.isOpen = false;
  });
  await insertEntries(tx, held.entries);
  if (held.entries.length > 0) outer.journal?.writtenInTransaction();
  return result;
}
