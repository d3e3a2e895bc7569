// The statements with which a writer registers a batch, renews the batch's lease, and ends the batch.
import type { Postgres } from '../postgres/connection.ts';
import type { AuthenticatedEntry } from './entries.ts';

const LEASE = '10 seconds';

/**
 * Registers a batch as pending. Returns false if a control entry has been added since `tip`, or if retention is running
 * on one of the months.
 */
export async function registerBatch(
  postgres: Postgres,
  { id, text, mac }: AuthenticatedEntry,
  tip: string | null,
  months: readonly number[],
): Promise<boolean> {
  const added = await postgres.lockingTransaction(
    (sql) => sql`
      WITH head AS (SELECT tip, sweep_month FROM annals.ledger FOR SHARE)
      INSERT INTO annals.ledger_entries (id, state, due_at, text, mac)
      SELECT ${id}, 'pending', now() + ${LEASE}::text::interval, ${text}, decode(${mac}, 'hex') FROM head
      WHERE tip = ${tip} AND coalesce(sweep_month <> ALL (string_to_array(${months.join()}, ',')::integer[]), true)
      RETURNING 1`,
  );
  return added.length > 0;
}

/** Returns false if the batch has been abandoned. */
export async function renewBatch(postgres: Postgres, id: string): Promise<boolean> {
  const updated = await postgres.lockingTransaction(
    (sql) => sql`
      UPDATE annals.ledger_entries SET due_at = now() + ${LEASE}::text::interval
      WHERE id = ${id} AND state = 'pending' RETURNING 1`,
  );
  return updated.length > 0;
}

/** Returns false if the batch has been abandoned. */
export async function endBatch(
  postgres: Postgres,
  { id, text, mac }: AuthenticatedEntry,
  state: 'done' | 'abandoned',
): Promise<boolean> {
  const updated = await postgres.lockingTransaction(
    (sql) => sql`
      UPDATE annals.ledger_entries SET state = ${state}, due_at = now(), text = ${text}, mac = decode(${mac}, 'hex')
      WHERE id = ${id} AND state = 'pending' RETURNING 1`,
  );
  return updated.length > 0;
}

/** Updates no rows, which still fails if the table is missing or the server is read-only. */
export function checkLedgerWritable(postgres: Postgres): Promise<void> {
  return postgres.probe((sql) => sql`UPDATE annals.ledger_entries SET due_at = due_at WHERE false`);
}
