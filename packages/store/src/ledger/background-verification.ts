// The latest result of the background verifier. It is a single row, which every worker writes and every query process
// reads.
import type { Postgres } from '../postgres/connection.ts';

export interface BackgroundVerification {
  /** `failed` means that the latest round couldn't read the stores, and that no findings are on record. */
  status: 'clean' | 'findings' | 'failed';
  findings: number;
  /** False if the round is still under way or broke off, so that there may be more to find. */
  isComplete: boolean;
  checkedAt: Date;
}

/** Returns `null` if no round has reported anything yet. */
export async function readBackgroundVerification(postgres: Postgres): Promise<BackgroundVerification | null> {
  const [result] = await postgres.transaction(
    (sql) => sql<BackgroundVerification[]>`
      SELECT CASE WHEN findings > 0 THEN 'findings' WHEN is_complete THEN 'clean' ELSE 'failed' END AS status,
        findings, is_complete AS "isComplete", checked_at AS "checkedAt"
      FROM annals.background_verification`,
  );
  return result ?? null;
}

/** A round's start is compared with times that other processes recorded, so it is taken from Postgres' clock. */
export async function readRoundStartTime(postgres: Postgres): Promise<Date> {
  const [{ now }] = await postgres.transaction((sql) => sql<[{ now: Date }]>`SELECT now()::timestamptz(3) AS now`);
  return now;
}

/** Records what a round has found so far. An unfinished round can raise the count on record, but can't lower it. */
export async function recordFindingsSoFar(postgres: Postgres, findings: number): Promise<void> {
  await postgres.transaction(
    (sql) => sql`
      INSERT INTO annals.background_verification AS stored (findings, is_complete, checked_at)
      VALUES (${findings}, false, now())
      ON CONFLICT (is_only) DO UPDATE SET
        findings = greatest(stored.findings, excluded.findings),
        is_complete = stored.is_complete AND stored.findings >= excluded.findings,
        checked_at = greatest(stored.checked_at, excluded.checked_at)`,
  );
}

/**
 * Records a round that reached its end. A clean round clears only the findings that were recorded before it began,
 * because it may have read the damaged rows before they were damaged.
 */
export async function recordCompletedRound(postgres: Postgres, findings: number, startedAt: Date): Promise<void> {
  await postgres.transaction(
    (sql) => sql`
      INSERT INTO annals.background_verification AS stored (findings, is_complete, checked_at)
      VALUES (${findings}, true, now())
      ON CONFLICT (is_only) DO UPDATE SET
        findings = excluded.findings, is_complete = true, checked_at = greatest(stored.checked_at, excluded.checked_at)
      WHERE excluded.findings > 0 OR stored.findings = 0
        OR stored.checked_at < ${startedAt.toISOString()}::text::timestamptz`,
  );
}

/** Records a round that couldn't read the stores. That replaces a clean result, but never findings. */
export async function recordFailedRound(postgres: Postgres): Promise<void> {
  await postgres.transaction(
    (sql) => sql`
      INSERT INTO annals.background_verification AS stored (findings, is_complete, checked_at)
      VALUES (0, false, now())
      ON CONFLICT (is_only) DO UPDATE SET is_complete = false, checked_at = excluded.checked_at
      WHERE stored.findings = 0`,
  );
}
