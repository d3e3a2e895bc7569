import { type BufferedEntry, currentScope, runInScope } from '../scope.ts';
import { type Database, insertEntries, toStatementRunner } from './database.ts';

/**
 * Ties the domain events that `work` emits to the open transaction `tx`, so that they are recorded only if it commits.
 *
 * The events are written in `tx` once `work` has succeeded. If `work` throws, they are dropped. If the write fails,
 * this function rejects.
 *
 * @example
 * await sql.begin((tx) => withinTransaction(tx, async () => {
 *   await tx`UPDATE discounts SET value = ${value} WHERE id = ${id}`;
 *   events.emit('discount.updated', { id, previousValue, newValue: value });
 * }));
 */
export async function withinTransaction<T>(tx: Database, work: () => T | PromiseLike<T>): Promise<T> {
  const outer = currentScope();
  const transaction = { entries: [] as BufferedEntry[], isOpen: true };
  const result = await runInScope({ ...outer, transaction }, async () => work()).finally(() => {
    transaction.isOpen = false;
  });
  const run = toStatementRunner(tx);
  for (const table of new Set(transaction.entries.map((entry) => entry.table))) {
    const texts = transaction.entries.filter((entry) => entry.table === table).map(({ text }) => text);
    await insertEntries(run, table, texts);
  }
  if (transaction.entries.length > 0) outer.observer?.onWriteInTransaction();
  return result;
}
