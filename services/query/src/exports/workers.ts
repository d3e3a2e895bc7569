import { exportFileName, type Files, removeAttempts } from '@annals/files';
import type { Keyring, Ledger, VerifiedState } from '@annals/ledger';
import { type Context, describeError, holdLease, Outage, pause, Refusal, repeat, unlessAborted } from '@annals/runtime';
import {
  claimExport,
  completeExport,
  type ExportJob,
  expiredExports,
  markExportSwept,
  type Postgres,
  releaseExport,
  renewExport,
} from '@annals/store';
import { attest } from '@annals/tlog';
import type { AuditedReader } from '../audited-reader.ts';
import { writeExport } from './attempt.ts';
import { completedEvent } from './events.ts';
import { manifestOf } from './manifest.ts';

/** Two, so that one long export doesn't hold up all of its tenant's short ones. */
const JOBS_PER_TENANT = 2;
/** One more than a tenant may use, so that another tenant's export begins at once. */
const JOBS_AT_ONCE = JOBS_PER_TENANT + 1;
const CLAIM_EVERY_MS = 500;
const SWEEP_EVERY_MS = 5000;
/** The pause between them doubles from a second, so they span about 17 minutes. */
const MAX_ATTEMPTS = 11;
const HOUR_MS = 3_600_000;

export interface Exporting {
  postgres: Postgres;
  ledger: Ledger;
  keyring: Keyring;
  room: AuditedReader;
  files: Files;
  context: Context;
}

function causeOf(error: unknown): string {
  if (error instanceof Outage || error instanceof Refusal) return error.message;
  return `The file can't be written (${describeError(error)})`;
}

async function runJob(
  job: ExportJob,
  { postgres, ledger, room, files, context }: Exporting,
  stop: AbortSignal,
): Promise<void> {
  const { settings } = context;
  const log = context.log.child({ exportId: job.id, attempt: job.attempt });
  let progress = 0;
  let written: Awaited<ReturnType<typeof writeExport>>;
  let footing: VerifiedState;
  try {
    using lease = holdLease(() => renewExport(postgres, job, progress), stop);
    const { signal } = lease;
    if (job.attempt > MAX_ATTEMPTS) throw new Outage(job.error ?? 'Each process that began it has died');
    await removeAttempts(files, job, job.attempt - 1);
    const writing = writeExport(job, room.viewFor(job.tenantId, signal), files, (share) => {
      progress = share;
    });
    written = await unlessAborted(signal, writing);
    footing = await ledger.current();
  } catch (error) {
    if (stop.aborted) return releaseExport(postgres, job, null, 0);
    const retryInSeconds = job.attempt < MAX_ATTEMPTS ? 2 ** (job.attempt - 1) : null;
    log.warn({ cause: causeOf(error), retryInSeconds }, 'An export failed');
    await releaseExport(postgres, job, causeOf(error), retryInSeconds);
    return files.remove(exportFileName(job, job.attempt));
  }

  const completedAt = new Date();
  const made = { ...written, completedAt, checkpoint: footing.head.checkpoint };
  const { signature } = attest('export manifest', manifestOf({ ...job, ...made }), footing.state.origin, footing.key);
  const result = {
    ...made,
    signature,
    expiresAt: new Date(completedAt.getTime() + settings.ANNALS_EXPORT_HOURS * HOUR_MS),
  };
  // If this throws, it may have been committed all the same, so the file stays.
  if (await completeExport(postgres, job, result, completedEvent(settings, job, result))) {
    log.info({ recordCount: result.recordCount }, 'Completed an export');
  } else {
    await files.remove(exportFileName(job, job.attempt));
  }
}

async function sweep({ postgres, files }: Exporting): Promise<void> {
  for (const job of await expiredExports(postgres)) {
    await removeAttempts(files, job, job.attempt);
    await markExportSwept(postgres, job.id);
  }
}

/** Runs exports, and deletes the files of those that have expired, until `stop` aborts. A lease that runs out mends any failure here. */
export async function runExports(exporting: Exporting, stop: AbortSignal): Promise<void> {
  let told = '';
  void repeat(SWEEP_EVERY_MS, stop, async () => {
    const cause = await sweep(exporting).then(() => '', describeError);
    if (cause && cause !== told && !stop.aborted)
      exporting.context.log.warn({ cause }, "Expired exports can't be deleted yet");
    told = cause;
  });

  const running = new Map<ExportJob, Promise<unknown>>();
  let jobEnded = new AbortController();
  while (!stop.aborted) {
    jobEnded = new AbortController();
    const claimant = { running: Array.from(running.keys(), ({ id }) => id), perTenant: JOBS_PER_TENANT };
    const job =
      running.size < JOBS_AT_ONCE &&
      (await unlessAborted(stop, claimExport(exporting.postgres, claimant)).catch(() => null));
    if (job) {
      const ended = (): void => {
        running.delete(job);
        jobEnded.abort();
      };
      running.set(job, runJob(job, exporting, stop).then(ended, ended));
    } else {
      await unlessAborted(stop, pause(CLAIM_EVERY_MS, jobEnded.signal)).catch(() => {});
    }
  }
  await Promise.all(running.values());
}
