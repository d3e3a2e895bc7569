// A writer's side of a batch: it registers it, keeps its lease, and ends it.
import type { Postgres } from '../postgres/connection.ts';
import type { AuthenticatedEntry } from './entries.ts';

const LEASE = '10 seconds';

/** Registers a batch as pending, unless there has been a decree since `tip`, or one of its months is being expired. */
export async function registerBatch(
  postgres: Postgres,
  { id, text, mac }: AuthenticatedEntry,
  tip: string | null,
  months: readonly number[],
): Promise<boolean> {
  const added = await postgres.locking(
    (sql) => sql`
      WITH head AS (SELECT tip, sweep_month FROM annals.ledger FOR SHARE)
      INSERT INTO annals.ledger_entries (id, state, due_at, text, mac)
      SELECT ${id}, 'pending', now() + ${LEASE}::text::interval, ${text}, decode(${mac}, 'hex') FROM head
      WHERE tip = ${tip} AND coalesce(sweep_month <> ALL (string_to_array(${months.join()}, ',')::integer[]), true)
      RETURNING 1`,
  );
  return added.length > 0;
}

/** False if it has been abandoned. */
export async function renewBatch(postgres: Postgres, id: string): Promise<boolean> {
  const held = await postgres.locking(
    (sql) => sql`
      UPDATE annals.ledger_entries SET due_at = now() + ${LEASE}::text::interval
      WHERE id = ${id} AND state = 'pending' RETURNING 1`,
  );
  return held.length > 0;
}

/** False if it has been abandoned. */
export async function endBatch(
  postgres: Postgres,
  { id, text, mac }: AuthenticatedEntry,
  state: 'done' | 'abandoned',
): Promise<boolean> {
  const held = await postgres.locking(
    (sql) => sql`
      UPDATE annals.ledger_entries SET state = ${state}, due_at = now(), text = ${text}, mac = decode(${mac}, 'hex')
      WHERE id = ${id} AND state = 'pending' RETURNING 1`,
  );
  return held.length > 0;
}

/** An update of no rows, which fails where the table is missing or the server read-only. */
export function checkRegister(postgres: Postgres): Promise<void> {
  return postgres.answers((sql) => sql`UPDATE annals.ledger_entries SET due_at = due_at WHERE false`);
}
