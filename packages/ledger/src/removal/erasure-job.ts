// Runs a whole erasure: the person's rows, exports, dead letters and queued own events, and then the signed receipt.
import { Outage } from '@annals/runtime';
import {
  countErasedDeadLetters,
  countPersonRows,
  eraseOwnEvents,
  type Person,
  type RemovalJob,
  rulesForErasing,
  saveJobProgress,
  waitForOldPartsToGo,
} from '@annals/store';
import { attest, decrypt, encrypt } from '@annals/tlog';
import { unwrapErasureKey } from '../erased-rows.ts';
import type { VerifiedState } from '../ledger.ts';
import {
  blankClosedDeadLetters,
  type DeadLetterMatches,
  type DeadLetterSearchDependencies,
  findDeadLettersWithPerson,
} from './erase-dead-letters.ts';
import { type ExportSearchDependencies, findExportsWithPerson, withdrawExports } from './erase-exports.ts';
import { type EraseRowsDependencies, eraseRows, removeReinsertedRows } from './erasure.ts';
import type { Sweeper } from './sweeper.ts';

export interface ErasureRequest {
  id: string;
  person: Person;
  reason: string | null;
  requestedBy: string;
  requestedAt: string;
}

export interface ErasureDependencies
  extends EraseRowsDependencies,
    ExportSearchDependencies,
    DeadLetterSearchDependencies {
  /** Whether Annals' own events are also published to NATS. */
  publishesToNats: boolean;
}

/** What an attempt saves in the job, because a later attempt can't find it out again once the rows are gone. */
interface ErasureProgress {
  exports: string[];
  deadLetters: string[];
  unverified: number;
}

/** The job can never succeed, so it is not retried. */
export class UnrunnableJob extends Error {}

/** Encrypting keeps the person out of Postgres, its log and its backups, and nobody without the key can write a request. */
export const encryptErasureRequest = (verified: VerifiedState, request: ErasureRequest): string =>
  encrypt(unwrapErasureKey(verified), Buffer.from(JSON.stringify(request)));

/** Throws unless the request was encrypted with the log's erasure key, and for this very job. */
export function decryptErasureRequest(
  verified: VerifiedState,
  job: Pick<RemovalJob, 'id' | 'request'>,
): ErasureRequest {
  const json = decrypt(unwrapErasureKey(verified), job.request ?? '');
  const request: ErasureRequest | null = json && JSON.parse(json.toString());
  if (request?.id !== job.id || !request.person)
    throw new UnrunnableJob("This request wasn't written with the log's key");
  return request;
}

/** Does whatever earlier attempts left undone, and returns the signed receipt. */
export async function runErasure(
  dependencies: ErasureDependencies,
  sweeper: Sweeper,
  job: RemovalJob,
): Promise<object> {
  const { ledger, retention, postgres, openView, publishesToNats } = dependencies;
  const { signal } = sweeper;
  const atStart = await ledger.current();
  const { person, reason, requestedBy, requestedAt } = decryptErasureRequest(atStart, job);

  const progress: ErasureProgress = JSON.parse(job.outcome ?? 'null') ?? {
    exports: [],
    deadLetters: [],
    unverified: 0,
  };
  async function addToProgress(list: 'exports' | 'deadLetters', ids: readonly string[]): Promise<void> {
    progress[list] = [...new Set([...progress[list], ...ids])];
    if (!(await saveJobProgress(postgres, job, progress))) throw new Outage('Another process took the job over');
  }

  if (!atStart.state.endedJobs.has(job.id)) {
    progress.unverified = await eraseRows(dependencies, sweeper, person, async (rules) =>
      addToProgress('exports', await findExportsWithPerson(dependencies, person, rules, signal)),
    );
    await removeReinsertedRows(dependencies, sweeper);
  }
  const { state } = await ledger.current();
  const rules = rulesForErasing(person, retention.getRules(state));
  const erasedRows = state.erasures.reduce((sum, erasure) => sum + (erasure.job === job.id ? erasure.rows : 0), 0);
  // If no row was erased, a hold may have been placed after the exports were listed. The hold protects them too, so
  // they are listed again under the current rules.
  if (erasedRows === 0) progress.exports = await findExportsWithPerson(dependencies, person, rules, signal);
  await withdrawExports(dependencies, progress.exports, person, job.id);

  // A control entry that is added after we select the dead letters may be a hold. In that case we select them again.
  let deadLetters: DeadLetterMatches | undefined;
  while (!deadLetters) {
    await sweeper.assertNotRolledBack();
    const verified = await ledger.current();
    const currentRules = rulesForErasing(person, retention.getRules(verified.state));
    const selected = await findDeadLettersWithPerson(dependencies, person, currentRules);
    await addToProgress('deadLetters', selected.erasable);
    deadLetters = await ledger.withLockIfUnchanged(verified, (locked) =>
      locked.eraseDeadLetters(selected.erasable).then(() => selected),
    );
  }
  await blankClosedDeadLetters(postgres, person);
  await eraseOwnEvents(postgres, person.ids, publishesToNats);
  await waitForOldPartsToGo(openView(signal));

  await ledger.appendControlEntry((current) =>
    current.state.endedJobs.has(job.id) ? null : { change: { kind: 'receipt', job: job.id } },
  );
  const { held, retained } = await countPersonRows(openView(signal), person, rules);
  const atEnd = await ledger.current();
  const erasedDeadLetters = await countErasedDeadLetters(postgres, progress.deadLetters);
  const receipt = {
    erasureId: job.id,
    tenantId: person.tenantId,
    reason,
    requestedBy,
    requestedAt,
    completedAt: new Date(),
    rows: { erased: erasedRows, held, retained, unverified: progress.unverified },
    deadLetters: { erased: erasedDeadLetters, kept: deadLetters.kept },
    exports: progress.exports,
  };
  return attest('erasure receipt', receipt, atEnd.state.origin, atEnd.key);
}
