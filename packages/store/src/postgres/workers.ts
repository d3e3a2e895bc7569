// Which worker processes are running. Each one reports itself every few seconds.
import type { Postgres } from './connection.ts';

/** A worker that hasn't reported for this long counts as stopped. */
const STALE_SECONDS = 30;

export const NO_WORKER = 'No worker is running, so retention, erasure and background verification are paused';

export interface WorkerHeartbeat {
  /** A random UUID for each start of a process. */
  id: string;
  /** Whether the worker's background verifier is turned on. */
  verifies: boolean;
}

/** Records that a worker is running, and forgets workers that died. */
export function recordWorkerHeartbeat(postgres: Postgres, { id, verifies }: WorkerHeartbeat): Promise<void> {
  return postgres.transaction(async (sql) => {
    await sql`
      INSERT INTO annals.workers (id, verifies) VALUES (${id}, ${verifies})
      ON CONFLICT (id) DO UPDATE SET seen_at = now()`;
    await sql`DELETE FROM annals.workers WHERE seen_at < now() - interval '1 day'`;
  });
}

export async function removeWorker(postgres: Postgres, id: string): Promise<void> {
  await postgres.transaction((sql) => sql`DELETE FROM annals.workers WHERE id = ${id}`);
}

export function listRunningWorkers(postgres: Postgres): Promise<WorkerHeartbeat[]> {
  return postgres.transaction(
    (sql) => sql<WorkerHeartbeat[]>`
      SELECT id, verifies FROM annals.workers WHERE seen_at > now() - make_interval(secs => ${STALE_SECONDS})`,
  );
}
