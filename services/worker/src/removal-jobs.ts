// Runs retention and erasures, one job at a time in the whole fleet.

import type { Files } from '@annals/files';
import type { Decoder } from '@annals/ingest';
import { type Ledger, runErasure, runRetention, Sweeper, stragglers, UnrunnableJob } from '@annals/ledger';
import { type OwnEvent, ownEvent } from '@annals/own-events';
import { hashedId, toUuid } from '@annals/record';
import { type Context, describeError, holdLease, metric, Refusal, repeat, unlessAborted } from '@annals/runtime';
import {
  addJob,
  claimJob,
  completeJob,
  type RemovalJob,
  readJobBacklogSeconds,
  releaseJob,
  renewJob,
} from '@annals/store';
import { Gauge } from 'prom-client';

const LOOK_EVERY_MS = 1000;
const PLAN_EVERY_MS = 5000;
const LONGEST_RETRY_SECONDS = 300;
const [MINUTE_MS, DAY_MS] = [60_000, 86_400_000];
/** For this long after an erasure, a late insert is looked for at once. After that the daily run finds it. */
const WATCH_MS = 15 * MINUTE_MS;

export interface Removing {
  ledger: Ledger;
  files: Files;
  decoder: Decoder;
  context: Context;
}

async function runJob(
  job: RemovalJob,
  { ledger, files, decoder, context }: Removing,
  stop: AbortSignal,
): Promise<void> {
  const { postgres } = ledger.stores;
  const log = context.log.child({ job: job.kind, id: job.id, attempt: job.attempt });
  using lease = holdLease(() => renewJob(postgres, job), stop);
  const { signal } = lease;
  const sweeper = new Sweeper(ledger, job.id, signal);

  async function work(): Promise<{ outcome: object; events: OwnEvent[] }> {
    await sweeper.settle();
    if (job.kind === 'retention') return { outcome: await runRetention(sweeper), events: [] };
    const outcome = await runErasure(sweeper, job, files, decoder);
    const { signature: _, ...data } = outcome as { signature: string; tenantId: string | null };
    return {
      outcome,
      events: [ownEvent(ledger.settings, { name: 'audit.erasure.completed', tenantId: data.tenantId, data })],
    };
  }

  try {
    const { outcome, events } = await unlessAborted(signal, work());
    const isRoutine = job.requestedBy === null;
    if (await completeJob(postgres, job, outcome, events)) log[isRoutine ? 'debug' : 'info']('Completed a job');
  } catch (error) {
    if (stop.aborted) return void (await releaseJob(postgres, job, null, 0));
    const cause = error instanceof Refusal || error instanceof UnrunnableJob ? error.message : describeError(error);
    const retryInSeconds =
      error instanceof UnrunnableJob ? null : Math.min(2 ** (job.attempt - 1), LONGEST_RETRY_SECONDS);
    log.warn({ cause, retryInSeconds }, 'A job failed');
    // Writers and exports may be waiting for a removal that it had opened.
    if (!signal.aborted) await unlessAborted(signal, sweeper.settle()).catch(() => {});
    await releaseJob(postgres, job, cause, retryInSeconds);
  }
}

/** Until `stop` aborts. A lease that runs out mends any failure here. */
export async function runRemovals(removing: Removing, stop: AbortSignal): Promise<void> {
  const { ledger, context } = removing;
  const { postgres } = ledger.stores;
  const unfinished = metric(context.metrics, Gauge, {
    name: 'annals_removal_unfinished_seconds',
    help: 'How long ago the oldest run of retention or erasure that has not ended was asked for',
  });
  const unconfirmed = metric(context.metrics, Gauge, {
    name: 'annals_retention_unconfirmed',
    help: "Whether this process's retention settings are shorter than those in force",
  });
  let warnings: string[] = [];
  context.health.add('retention', () => warnings);

  const scheduled = new Set<string>();
  /** Every process makes the same id of an occasion, so the fleet has one run for it. */
  async function schedule(occasion: string): Promise<void> {
    if (scheduled.has(occasion)) return;
    const id = toUuid(hashedId(occasion));
    await addJob(postgres, { id, kind: 'retention', requestedBy: null, requestedAt: new Date(), request: null });
    scheduled.add(occasion);
  }
  const watcher = new Sweeper(ledger, '', stop);
  async function plan(): Promise<void> {
    await ledger.propose();
    const { state, head } = await ledger.current();
    const isShorter = ledger.awaitsConfirmation(state);
    unconfirmed.set(Number(isShorter));
    warnings = isShorter
      ? ['The retention settings are shorter than those in force. See `annals retention --dry-run`']
      : [];
    await schedule(`day ${Math.floor(Date.now() / DAY_MS)}`);
    const isWatching = head.sweep === null && Date.now() - (state.erasures.at(-1)?.at ?? 0) < WATCH_MS;
    const isIdle = (await readJobBacklogSeconds(postgres)) === null;
    // A sweep with no job was left by a process that had lost its lease.
    if (isIdle && (head.sweep !== null || (isWatching && (await stragglers(watcher)).length > 0)))
      await schedule(`moment ${Math.floor(Date.now() / PLAN_EVERY_MS)}`);
  }
  void repeat(PLAN_EVERY_MS, stop, () => plan().catch(() => {}));

  async function work(): Promise<void> {
    for (;;) {
      const seconds = await unlessAborted(stop, readJobBacklogSeconds(postgres));
      unfinished.set(seconds ?? 0);
      const job = seconds === null ? undefined : await unlessAborted(stop, claimJob(postgres));
      if (!job) return;
      await runJob(job, removing, stop);
    }
  }
  await repeat(LOOK_EVERY_MS, stop, () => work().catch(() => {}));
}
