// A sweep removes rows in these steps: open it, mark its rows, write tombstones for their leaves, append a `removal`
// control entry, wait for the seal, and only then delete the rows. Until its control entry exists, a sweep can be
// abandoned. After that, whichever process comes next finishes it.

import { Outage } from '@annals/runtime';
import {
  deleteArrivalTimes,
  deleteSwept,
  dropMarks,
  dropTombstones,
  insertMarks,
  insertTombstones,
  LockedLedger,
  listSweepsWithMarks,
  markedBy,
  type PositionedLeaf,
  type RowLocator,
  readMarkedIds,
} from '@annals/store';
import { type ControlEntryOfKind, hashRowLeaf } from '@annals/tlog';
import { ErasedRows } from '../erased-rows.ts';
import { newId } from '../ids.ts';
import { type NewControlEntry, openSignedTree, type VerifiedState } from '../ledger.ts';
import type { LedgerParts } from '../parts.ts';
import { computePeriod } from '../period.ts';
import { isRolledBack, ROLLED_BACK, type RollbackDependencies } from '../rollback.ts';
import { Inspector, type InspectorDependencies } from '../verify/inspector.ts';
import { TombstoneDigest } from '../verify/removals.ts';

/** Every sweep writes this mark, which matches no row, so that a sweep with no other marks can be found and cleaned up. */
const SENTINEL_MARK = { id: '0'.repeat(32), occurredAt: 0 };

export type SweeperDependencies = RollbackDependencies & InspectorDependencies & Pick<LedgerParts, 'openView'>;

export interface OpenSweep {
  /** The sweep's id, which is also the id of its `removal` control entry. */
  sweep: string;
  /** The state by whose holds and policies the rows are chosen. */
  verified: VerifiedState;
  inspector: Inspector;
}

/**
 * Whether a sweep whose rows were chosen under the state `chosenUnder` may still remove them. It may not if a hold has
 * been placed or retention has changed since. Throws if the sweep no longer belongs to this process.
 */
export function mayCommit(sweep: string, chosenUnder: VerifiedState | null, { state, head }: VerifiedState): boolean {
  if (head.sweep !== sweep || state.removals.has(sweep)) throw new Outage('Another process took the removal over');
  return !chosenUnder || state.lastSafeguard === chosenUnder.state.lastSafeguard;
}

/** Runs the sweeps of one retention run or erasure. */
export class Sweeper {
  readonly jobId: string;
  readonly signal: AbortSignal;
  readonly erasedRows: ErasedRows;
  readonly #dependencies: SweeperDependencies;

  constructor(dependencies: SweeperDependencies, jobId: string, signal: AbortSignal) {
    this.#dependencies = dependencies;
    this.jobId = jobId;
    this.signal = signal;
    this.erasedRows = new ErasedRows(dependencies.postgres);
  }

  /** A log that has been rolled back may have lost a hold, even if all of its remaining entries are sealed. */
  async assertNotRolledBack(): Promise<void> {
    if (await isRolledBack(this.#dependencies)) throw new Outage(ROLLED_BACK);
  }

  /**
   * Opens a sweep, and waits for the batches that were being written. An expiry gives its month, and no row of that
   * month is stored until the sweep ends. An erasure gives `null`, and no export begins until the sweep ends.
   */
  async open(sweepMonth: number | null): Promise<OpenSweep> {
    const { ledger, postgres } = this.#dependencies;
    // Writers and exports wait for an open sweep, so we first make sure that its control entry could be sealed.
    await this.assertNotRolledBack();
    await ledger.waitUntilSealed(this.signal);
    const sweep = newId();
    const isOpen = await LockedLedger.withLock(postgres, async (locked) => {
      if (locked.head.sweep === null) await locked.updateHead({ sweep, sweepMonth });
      return locked.head.sweep === sweep;
    });
    if (!isOpen) throw new Outage('Another process has begun a removal');
    await this.mark(sweep, [SENTINEL_MARK]);
    await ledger.waitUntilSealed(this.signal);
    const verified = await ledger.current();
    return { sweep, verified, inspector: this.#createInspector(verified) };
  }

  async mark(sweep: string, rows: readonly RowLocator[]): Promise<void> {
    const marks = rows.map(({ id, occurredAt }) => ({ sweep, id, occurredAt }));
    if (marks.length > 0) await insertMarks(this.#dependencies.clickhouse, marks);
  }

  /** An erasure deletes by id alone, so its marks carry no time. */
  markIds(sweep: string, ids: readonly string[]): Promise<void> {
    return this.mark(
      sweep,
      ids.map((id) => ({ id, occurredAt: 0 })),
    );
  }

  /** Writes a tombstone for each leaf, and adds the tombstones to the digest. `step` must grow with each call. */
  async writeTombstones(
    sweep: string,
    step: number,
    leaves: readonly PositionedLeaf[],
    digest: TombstoneDigest,
  ): Promise<void> {
    const tombstones = leaves
      .map((leaf) => ({ batch: leaf.batch, position: leaf.position, hash: hashRowLeaf(leaf), removal: sweep, step }))
      .sort((a, b) => (a.batch === b.batch ? a.position - b.position : a.batch < b.batch ? -1 : 1));
    digest.add(tombstones);
    if (tombstones.length > 0) await insertTombstones(this.#dependencies.clickhouse, tombstones);
  }

  /** Appends the sweep's control entry. Returns false instead if a hold or a change of retention came first. */
  async commit(sweep: string, chosenUnder: VerifiedState | null, newEntry: NewControlEntry): Promise<boolean> {
    await this.assertNotRolledBack();
    const entry = await this.#dependencies.ledger.appendControlEntry((current) => {
      this.signal.throwIfAborted();
      return mayCommit(sweep, chosenUnder, current) ? newEntry : null;
    });
    return entry !== null;
  }

  /** Finishes the open sweep if it has been committed, and otherwise abandons it. Then cleans up after ended sweeps. */
  async finishOrAbandon(): Promise<void> {
    const { ledger, postgres, openView } = this.#dependencies;
    const view = openView(this.signal);
    for (let verified = await ledger.current(); verified.head.sweep !== null; verified = await ledger.current()) {
      const { sweep } = verified.head;
      const removal = verified.state.removals.get(sweep);
      const erasure = verified.state.erasures.find((candidate) => candidate.sweep === sweep);
      if (erasure && !removal) {
        await this.commitErasedRows(sweep, erasure);
        continue;
      }
      if (removal) {
        await ledger.waitUntilSealed(this.signal);
        await deleteSwept(view, sweep, removal.sweep);
        if (removal.cause === 'erasure') await deleteArrivalTimes(postgres, await readMarkedIds(view, sweep));
      }
      await ledger.withLockIfUnchanged(verified, async (locked) => {
        if (locked.head.sweep === sweep) await locked.updateHead({ sweep: null, sweepMonth: null });
      });
    }

    // A sweep is opened before it writes marks. So a sweep that has marks, and isn't open afterwards, has ended.
    const sweepsWithMarks = await listSweepsWithMarks(view);
    const { state, head } = await ledger.current();
    for (const sweep of sweepsWithMarks.filter((candidate) => candidate !== head.sweep)) {
      if (!state.removals.has(sweep)) await dropTombstones(view, sweep);
      await dropMarks(view, sweep);
    }
  }

  /**
   * Commits the removal of the marked rows that are on a list of erased rows. No new batch can contain such a row, so
   * the leaves that we read here are all that there will be.
   */
  async commitErasedRows(
    sweep: string,
    { job, rows }: Pick<ControlEntryOfKind<'erasure'>, 'job' | 'rows'>,
  ): Promise<void> {
    const { ledger } = this.#dependencies;
    await ledger.waitUntilSealed(this.signal);
    const verified = await ledger.current();
    const inspector = this.#createInspector(verified);
    const isErased = (await this.erasedRows.load(verified)) ?? (() => false);
    // The 1 is the sentinel mark. If someone has added a mark for another row, the count is wrong and nothing is deleted.
    const marks = 1 + (await readMarkedIds(inspector.view, sweep)).filter(isErased).length;
    const leaves = (await inspector.inspect(markedBy(sweep)))
      .flatMap((row) => (isErased(row.id) ? row.leaves : []))
      .filter(({ status }) => status !== 'unregistered');
    const digest = new TombstoneDigest();
    await this.writeTombstones(sweep, 0, leaves, digest);
    const period = leaves.length > 0 ? computePeriod(leaves) : { from: 0, to: 0 };
    const removal = { cause: 'erasure' as const, job, rows, leaves: digest.count, digest: digest.end(), ...period };
    await this.commit(sweep, null, {
      id: sweep,
      change: { kind: 'removal', ...removal, sweep: { marked: 'go', marks } },
    });
  }

  #createInspector(verified: VerifiedState): Inspector {
    return new Inspector(this.#dependencies, this.#dependencies.openView(this.signal), openSignedTree(verified));
  }
}
