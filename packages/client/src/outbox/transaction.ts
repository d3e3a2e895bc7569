import { currentScope, type HeldEntry, inScope } from '../scope.ts';
import { type Database, insertEntries, runnerOf } from './database.ts';

/**
 * Ties the domain events that `work` emits to an open transaction: they are written in it when `work` has ended well,
 * and so are recorded only if it commits. If that write fails, this rejects.
 */
export async function withinTransaction<T>(tx: Database, work: () => T | PromiseLike<T>): Promise<T> {
  const outer = currentScope();
  const held = { entries: [] as HeldEntry[], isOpen: true };
  const result = await inScope({ ...outer, held }, async () => work()).finally(() => {
    held.isOpen = false;
  });
  const run = runnerOf(tx);
  for (const table of new Set(held.entries.map((entry) => entry.table))) {
    const texts = held.entries.filter((entry) => entry.table === table).map(({ text }) => text);
    await insertEntries(run, table, texts);
  }
  if (held.entries.length > 0) outer.journal?.writtenInTransaction();
  return result;
}
