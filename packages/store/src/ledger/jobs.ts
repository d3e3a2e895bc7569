// Runs of retention, and erasures. One runs at a time in the whole fleet, under a lease like an export's.
import type { OwnEvent } from '@annals/own-events';
import type { Fragment, Postgres, Transaction } from '../postgres/connection.ts';
import { addOwnEvents } from '../postgres/own-events.ts';

export const JOB_STATUSES = ['queued', 'running', 'completed', 'failed'] as const;
const LEASE = '10 seconds';
/** "annalj" in ASCII. */
const CLAIM_LOCK = 0x616e6e616c6a;

export interface JobRequest {
  id: string;
  kind: 'retention' | 'erasure';
  /** `null` for the daily run. */
  requestedBy: string | null;
  requestedAt: Date;
  request: string | null;
}

export interface RemovalJob extends JobRequest {
  status: (typeof JOB_STATUSES)[number];
  attempt: number;
  error: string | null;
  /** JSON. */
  outcome: string | null;
  completedAt: Date | null;
}

const columns = (sql: Transaction): Fragment => sql`
  id, kind, requested_by AS "requestedBy", requested_at AS "requestedAt", request, status, attempt, error, outcome,
  completed_at AS "completedAt"`;

/** A job whose id is known already is left out. */
export function addJob(postgres: Postgres, job: JobRequest, events: readonly OwnEvent[] = []): Promise<void> {
  const { id, kind, requestedBy, requestedAt, request } = job;
  return postgres.transaction(async (sql) => {
    await sql`
      INSERT INTO annals.removal_jobs (id, kind, requested_by, requested_at, request)
      VALUES (${id}, ${kind}, ${requestedBy}, ${requestedAt.toISOString()}::text::timestamptz, ${request})
      ON CONFLICT (id) DO NOTHING`;
    await addOwnEvents(sql, events);
  });
}

export interface JobsWanted {
  kind: JobRequest['kind'];
  id?: string;
  /** The id of the last one on the page before. */
  after?: string | undefined;
  limit: number;
}

/** Newest first. */
export function listJobs(postgres: Postgres, { kind, id, after, limit }: JobsWanted): Promise<RemovalJob[]> {
  return postgres.transaction(
    (sql) => sql<RemovalJob[]>`
      SELECT ${columns(sql)} FROM annals.removal_jobs
      WHERE kind = ${kind} ${id ? sql`AND id = ${id}` : sql``}
        ${after ? sql`AND (requested_at, id) < (SELECT requested_at, id FROM annals.removal_jobs WHERE id = ${after})` : sql``}
      ORDER BY requested_at DESC, id DESC LIMIT ${limit}`,
  );
}

/** How long the oldest unfinished job has been so, or `null` if there is none. */
export async function jobBacklogSeconds(postgres: Postgres): Promise<number | null> {
  const [found] = await postgres.transaction(
    (sql) => sql`
      SELECT extract(epoch FROM now() - min(requested_at))::float8 AS seconds FROM annals.removal_jobs
      WHERE status IN ('queued', 'running')`,
  );
  return found?.seconds ?? null;
}

/** The oldest job that is due, unless a worker has one. */
export async function claimJob(postgres: Postgres): Promise<RemovalJob | undefined> {
  const [job] = await postgres.locking(async (sql) => {
    await sql`SELECT pg_advisory_xact_lock(${CLAIM_LOCK}::bigint)`;
    return sql<RemovalJob[]>`
      UPDATE annals.removal_jobs SET status = 'running', attempt = attempt + 1, due_at = now() + ${LEASE}::text::interval
      WHERE id = (
          SELECT id FROM annals.removal_jobs WHERE status IN ('queued', 'running') AND due_at <= now()
          ORDER BY requested_at LIMIT 1)
        AND NOT EXISTS (SELECT FROM annals.removal_jobs WHERE status = 'running' AND due_at > now())
      RETURNING ${columns(sql)}`;
  });
  return job;
}

async function changeJob(
  postgres: Postgres,
  { id, attempt }: RemovalJob,
  changes: (sql: Transaction) => Fragment,
  events: readonly OwnEvent[] = [],
): Promise<boolean> {
  return postgres.transaction(async (sql) => {
    const held = await sql`
      UPDATE annals.removal_jobs SET ${changes(sql)} WHERE id = ${id} AND attempt = ${attempt} AND status = 'running' RETURNING 1`;
    if (held.length > 0) await addOwnEvents(sql, events);
    return held.length > 0;
  });
}

/** False if the job is another worker's by now, as for all that follow. */
export const renewJob = (postgres: Postgres, job: RemovalJob): Promise<boolean> =>
  changeJob(postgres, job, (sql) => sql`due_at = now() + ${LEASE}::text::interval`);

/** Keeps what the next attempt could no longer find out. */
export const noteJobOutcome = (postgres: Postgres, job: RemovalJob, outcome: object): Promise<boolean> =>
  changeJob(postgres, job, (sql) => sql`outcome = ${JSON.stringify(outcome)}`);

export const completeJob = (
  postgres: Postgres,
  job: RemovalJob,
  outcome: object,
  events: readonly OwnEvent[],
): Promise<boolean> =>
  changeJob(
    postgres,
    job,
    (sql) =>
      sql`status = 'completed', error = NULL, request = NULL, outcome = ${JSON.stringify(outcome)}, completed_at = now()`,
    events,
  );

/** Ends an attempt that didn't finish. With no `retryInSeconds`, the job has failed for good. */
export const releaseJob = (
  postgres: Postgres,
  job: RemovalJob,
  error: string | null,
  retryInSeconds: number | null,
): Promise<boolean> =>
  changeJob(postgres, job, (sql) =>
    retryInSeconds === null
      ? sql`error = ${error}, status = 'failed', request = NULL`
      : sql`error = ${error}, status = 'queued', due_at = now() + make_interval(secs => ${retryInSeconds})`,
  );
