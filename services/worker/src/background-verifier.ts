// Verifies the log in the background, round after round, and records the result where every query process can serve it.
import { planVerification, type VerificationDependencies } from '@annals/ledger';
import { type Context, describeError, getOrCreateMetric, pause } from '@annals/runtime';
import { readRoundStartTime, recordCompletedRound, recordFailedRound, recordFindingsSoFar } from '@annals/store';
import { Counter, Gauge } from 'prom-client';

/** The verifier rests nine times as long as it works, so that it uses a tenth of the time. */
const REST_FACTOR = 9;
const MAX_LOGGED_PER_ROUND = 100;
/** The longest that a timer can be set for. */
const MAX_PAUSE_MS = 2 ** 31 - 1;

export async function verifyInBackground(
  dependencies: VerificationDependencies,
  { settings, log, metrics }: Context,
  stop: AbortSignal,
): Promise<void> {
  const betweenMs = Math.min(settings.ANNALS_VERIFY_SECONDS * 1000, MAX_PAUSE_MS);
  if (betweenMs === 0) return;
  const findings = getOrCreateMetric(metrics, Gauge, {
    name: 'annals_verify_findings',
    help: 'What the last round of verifying found, or the one under way if it has found more',
  });
  const rows = getOrCreateMetric(metrics, Counter, {
    name: 'annals_verify_rows_total',
    help: 'Rows that were found to be intact',
  });
  const stepCount = getOrCreateMetric(metrics, Counter, {
    name: 'annals_verify_steps_total',
    help: 'Steps of verifying that ended, by whether they could read the stores',
    labelNames: ['outcome'],
  });
  for (const outcome of ['done', 'failed']) stepCount.inc({ outcome }, 0);
  const { postgres } = dependencies;
  let lastRoundCount = 0;

  /** Verifying goes on if its result can't be written, since the log and the metrics still report what it finds. */
  async function tryToRecord(write: Promise<void>): Promise<boolean> {
    try {
      await write;
      return true;
    } catch (error) {
      if (!stop.aborted) log.warn({ cause: describeError(error) }, "The result of verifying can't be recorded now");
      return false;
    }
  }

  async function reportFailure(error: unknown): Promise<void> {
    if (stop.aborted) return;
    stepCount.inc({ outcome: 'failed' });
    log.warn({ cause: describeError(error) }, "The log can't be verified now");
    await tryToRecord(recordFailedRound(postgres));
  }

  async function runRound(): Promise<void> {
    const startedAt = await readRoundStartTime(postgres);
    const [first, ...rest] = (await planVerification(dependencies, {}, [], stop)).steps;
    // The steps run in a random order, so that every part of the log gets checked even if no process lives for a whole
    // round.
    const shuffled = rest.map((step) => ({ step, order: Math.random() })).sort((a, b) => a.order - b.order);
    let count = 0;
    let recorded = 0;
    for (const step of [first ?? [], shuffled.map(({ step }) => step)].flat()) {
      let began = performance.now();
      for await (const { found, intact } of step()) {
        rows.inc(intact);
        for (const { kind, id } of found)
          if (++count <= MAX_LOGGED_PER_ROUND) log.error({ kind, id }, 'The log has been changed');
        findings.set(Math.max(lastRoundCount, count));
        if (count > recorded && (await tryToRecord(recordFindingsSoFar(postgres, count)))) recorded = count;
        await pause((performance.now() - began) * REST_FACTOR, stop);
        stop.throwIfAborted();
        began = performance.now();
      }
      stepCount.inc({ outcome: 'done' });
    }
    lastRoundCount = count;
    findings.set(count);
    await tryToRecord(recordCompletedRound(postgres, count, startedAt));
  }

  for (await pause(betweenMs, stop); !stop.aborted; await pause(betweenMs, stop)) await runRound().catch(reportFailure);
}
