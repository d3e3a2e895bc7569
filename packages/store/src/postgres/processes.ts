// Tracks which query and worker processes are running. Each process sends a heartbeat every few seconds.
import { unlessAborted } from '@annals/runtime';
import type { Postgres } from './connection.ts';

/** A process that hasn't reported for this long counts as stopped. */
const STALE_SECONDS = 30;

export const NO_WORKER_MESSAGE = 'No worker is running, so retention, erasure and background verification are paused';

export interface Heartbeat {
  /** A random UUID for each start of a role. */
  id: string;
  role: 'query' | 'worker';
  /** Whether the process runs the background verifier. */
  verifies: boolean;
}

/** Records that a process is running, and forgets processes that died long ago. */
export function recordHeartbeat(postgres: Postgres, { id, role, verifies }: Heartbeat): Promise<void> {
  return postgres.transaction(async (sql) => {
    await sql`
      INSERT INTO annals.processes (id, role, verifies) VALUES (${id}, ${role}, ${verifies})
      ON CONFLICT (id) DO UPDATE SET seen_at = now()`;
    await sql`DELETE FROM annals.processes WHERE seen_at < now() - interval '1 day'`;
  });
}

/**
 * Removes the heartbeat of a process that is stopping. It never throws and waits a second at most, since a heartbeat
 * that is left behind goes stale anyway.
 */
export async function removeHeartbeat(postgres: Postgres, { id }: Heartbeat): Promise<void> {
  const removal = postgres.transaction((sql) => sql`DELETE FROM annals.processes WHERE id = ${id}`);
  await unlessAborted(AbortSignal.timeout(1000), removal).catch(() => {});
}

export function listRunningProcesses(postgres: Postgres, role: Heartbeat['role']): Promise<Heartbeat[]> {
  return postgres.transaction(
    (sql) => sql<Heartbeat[]>`
      SELECT id, role, verifies FROM annals.processes
      WHERE role = ${role} AND seen_at > now() - make_interval(secs => ${STALE_SECONDS})`,
  );
}
