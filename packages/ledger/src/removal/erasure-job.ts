import type { Files } from '@annals/files';
import type { Decoder } from '@annals/ingest';
import { Outage } from '@annals/runtime';
import {
  countErasedLetters,
  countRowsOf,
  forgetOwnEvents,
  type Person,
  type RemovalJob,
  rulesForErasing,
  saveJobProgress,
  waitForOldPartsToGo,
} from '@annals/store';
import { attest, decrypt, encrypt } from '@annals/tlog';
import { unwrapErasureKey } from '../erased-rows.ts';
import type { VerifiedState } from '../ledger.ts';
import { blankClosedLetters, type Letters, lettersOf } from './erase-dead-letters.ts';
import { exportsOf, withdrawExports } from './erase-exports.ts';
import { erase, sweepStragglers } from './erasure.ts';
import type { Sweeper } from './sweep.ts';

export interface ErasureRequest {
  id: string;
  person: Person;
  reason: string | null;
  requestedBy: string;
  requestedAt: string;
}

/** No retry can mend this. */
export class UnrunnableJob extends Error {}

/** Postgres, its log and its backups never have the person in the clear, and no one without the key can write a request. */
export const sealRequest = (footing: VerifiedState, request: ErasureRequest): string =>
  encrypt(unwrapErasureKey(footing), Buffer.from(JSON.stringify(request)));

/** Does whatever an earlier attempt left undone, and returns the signed receipt. */
export async function runErasure(sweeper: Sweeper, job: RemovalJob, files: Files, decoder: Decoder): Promise<object> {
  const { ledger, signal } = sweeper;
  const { postgres } = ledger.stores;
  const begun = await ledger.current();
  const request: Partial<ErasureRequest> = JSON.parse(
    String(decrypt(unwrapErasureKey(begun), job.request ?? '') ?? '{}'),
  );
  const { person, reason, requestedBy, requestedAt } = request;
  if (request.id !== job.id || !person) throw new UnrunnableJob("This request wasn't written with the log's key");

  const done: { exports: string[]; deadLetters: string[]; unverified: number } = JSON.parse(job.outcome ?? 'null') ?? {
    exports: [],
    deadLetters: [],
    unverified: 0,
  };
  async function note(list: 'exports' | 'deadLetters', ids: readonly string[]): Promise<void> {
    done[list] = [...new Set([...done[list], ...ids])];
    if (!(await saveJobProgress(postgres, job, done))) throw new Outage('Another process took it over');
  }

  if (!begun.state.endedJobs.has(job.id)) {
    done.unverified = await erase(sweeper, person, async (rules) =>
      note('exports', await exportsOf(ledger, files, person, rules, signal)),
    );
    await sweepStragglers(sweeper);
  }
  const { state } = await ledger.current();
  const rules = rulesForErasing(person, ledger.rulesIn(state));
  const rows = state.erasures.reduce((sum, one) => sum + (one.job === job.id ? one.rows : 0), 0);
  // A hold that won after the exports were listed leaves them as they are.
  if (rows === 0) done.exports = await exportsOf(ledger, files, person, rules, signal);
  await withdrawExports(ledger, files, done.exports, person, job.id);

  // A decree that comes after the letters were chosen may be a hold, so they are then chosen again.
  let letters: Letters | undefined;
  while (!letters) {
    await sweeper.refuseRollback();
    const footing = await ledger.current();
    const chosen = await lettersOf(ledger, decoder, person, rulesForErasing(person, ledger.rulesIn(footing.state)));
    await note('deadLetters', chosen.erasable);
    letters = await ledger.withLockIfUnchanged(footing, (locked) =>
      locked.eraseDeadLetters(chosen.erasable).then(() => chosen),
    );
  }
  await blankClosedLetters(postgres, person);
  await forgetOwnEvents(postgres, person.ids, Boolean(ledger.settings.ANNALS_NATS_URL));
  await waitForOldPartsToGo(ledger.view(signal));

  await ledger.appendControlEntry((now) =>
    now.state.endedJobs.has(job.id) ? null : { change: { kind: 'receipt', job: job.id } },
  );
  const { held, retained } = await countRowsOf(ledger.view(signal), person, rules);
  const ended = await ledger.current();
  const erasedLetters = await countErasedLetters(postgres, done.deadLetters);
  const receipt = {
    erasureId: job.id,
    tenantId: person.tenantId,
    reason,
    requestedBy,
    requestedAt,
    completedAt: new Date(),
    rows: { erased: rows, held, retained, unverified: done.unverified },
    deadLetters: { erased: erasedLetters, kept: letters.kept },
    exports: done.exports,
  };
  return attest('erasure receipt', receipt, ended.state.origin, ended.key);
}
