// A removal is opened, its rows are marked and their leaves stubbed, it is decreed and sealed, and only then are they
// deleted. Until the decree it can be given up. From then on, whichever process comes next finishes it.

import { Outage } from '@annals/runtime';
import {
  deleteSwept,
  dropMarks,
  dropTombstones,
  forgetArrivalTimes,
  insertMarks,
  insertTombstones,
  type LeafPosition,
  LockedLedger,
  listSweepsWithMarks,
  markedBy,
  readMarkedIds,
} from '@annals/store';
import { type ControlEntryOfKind, hashRowLeaf, type Leaf } from '@annals/tlog';
import { computePeriod } from '../batch.ts';
import { ErasedRows } from '../erased-rows.ts';
import { type Ledger, type NewControlEntry, newId, openSignedTree, type VerifiedState } from '../ledger.ts';
import { isRolledBack } from '../rollback.ts';
import { Inspector } from '../verify/inspector.ts';
import { StubDigest } from '../verify/removals.ts';
import { ROLLED_BACK } from '../witness.ts';

/** Every sweep has this mark, which no row has, so that even one that marks nothing can be found and tidied up. */
const FIRST_MARK = { id: '0'.repeat(32), occurredAt: 0 };

/** The removals of one job. */
export class Sweeper {
  readonly ledger: Ledger;
  readonly job: string;
  readonly signal: AbortSignal;
  readonly erased: ErasedRows;

  constructor(ledger: Ledger, job: string, signal: AbortSignal) {
    this.ledger = ledger;
    this.job = job;
    this.signal = signal;
    this.erased = new ErasedRows(ledger.stores.postgres);
  }

  /** A log that has been rolled back may have lost a hold, even if all that it has left is sealed. */
  async refuseRollback(): Promise<void> {
    if (await isRolledBack(this.ledger)) throw new Outage(ROLLED_BACK);
  }

  /** With a month, no row of it is stored until this ends. Rows that were on their way are waited for. */
  async open(sweepMonth: number | null): Promise<{ sweep: string; footing: VerifiedState; inspector: Inspector }> {
    const { ledger, signal } = this;
    // Writers and exports wait for an open sweep, so one that couldn't be sealed isn't begun.
    await this.refuseRollback();
    await ledger.waitUntilSealed(signal);
    const sweep = newId();
    const isOpen = await LockedLedger.withLock(ledger.stores.postgres, async (locked) => {
      if (locked.head.sweep === null) await locked.updateHead({ sweep, sweepMonth });
      return locked.head.sweep === sweep;
    });
    if (!isOpen) throw new Outage('Another process has begun a removal');
    await this.mark(sweep, [FIRST_MARK]);
    await ledger.waitUntilSealed(signal);
    const footing = await ledger.current();
    return { sweep, footing, inspector: new Inspector(ledger, openSignedTree(footing), signal) };
  }

  async mark(sweep: string, rows: readonly { id: string; occurredAt: number }[]): Promise<void> {
    const marks = rows.map(({ id, occurredAt }) => ({ sweep, id, occurredAt }));
    if (marks.length > 0) await insertMarks(this.ledger.stores.clickhouse, marks);
  }

  async stub(
    removal: string,
    step: number,
    leaves: readonly (Leaf & LeafPosition)[],
    digest: StubDigest,
  ): Promise<void> {
    const stubs = leaves
      .map((leaf) => ({ batch: leaf.batch, position: leaf.position, hash: hashRowLeaf(leaf), removal, step }))
      .sort((a, b) => (a.batch === b.batch ? a.position - b.position : a.batch < b.batch ? -1 : 1));
    digest.add(stubs);
    if (stubs.length > 0) await insertTombstones(this.ledger.stores.clickhouse, stubs);
  }

  /** False if a hold was placed, or retention changed, since `since`: those win. */
  async commit(sweep: string, since: VerifiedState | null, motion: NewControlEntry): Promise<boolean> {
    await this.refuseRollback();
    const decree = await this.ledger.appendControlEntry(({ state, head }) => {
      this.signal.throwIfAborted();
      if (head.sweep !== sweep || state.removals.has(sweep)) throw new Outage('Another process took the removal over');
      return !since || state.lastSafeguard === since.state.lastSafeguard ? motion : null;
    });
    return decree !== null;
  }

  /** Finishes the open removal if it has been decreed, and else gives it up. */
  async settle(): Promise<void> {
    const { ledger, signal } = this;
    const view = ledger.view(signal);
    for (let footing = await ledger.current(); footing.head.sweep !== null; footing = await ledger.current()) {
      const { sweep } = footing.head;
      const removal = footing.state.removals.get(sweep);
      const erasure = footing.state.erasures.find((one) => one.sweep === sweep);
      if (erasure && !removal) {
        await this.removeErased(sweep, erasure);
        continue;
      }
      if (removal) {
        await ledger.waitUntilSealed(signal);
        await deleteSwept(view, sweep, removal.sweep);
        if (removal.cause === 'erasure')
          await forgetArrivalTimes(ledger.stores.postgres, await readMarkedIds(view, sweep));
      }
      await ledger.withLockIfUnchanged(footing, async (locked) => {
        if (locked.head.sweep === sweep) await locked.updateHead({ sweep: null, sweepMonth: null });
      });
    }

    // A sweep is open before it has marks, so one that has them and isn't open after this read has ended.
    const marked = await listSweepsWithMarks(view);
    const { state, head } = await ledger.current();
    for (const sweep of marked.filter((one) => one !== head.sweep)) {
      if (!state.removals.has(sweep)) await dropTombstones(view, sweep);
      await dropMarks(view, sweep);
    }
  }

  /** Decrees the removal of the marked rows that are on the list of erased ones, which no new batch can hold. */
  async removeErased(sweep: string, { job, rows }: Pick<ControlEntryOfKind<'erasure'>, 'job' | 'rows'>): Promise<void> {
    const { ledger, signal } = this;
    await ledger.waitUntilSealed(signal);
    const footing = await ledger.current();
    const inspector = new Inspector(ledger, openSignedTree(footing), signal);
    const isErased = (await this.erased.asOf(footing)) ?? (() => false);
    const marks = 1 + (await readMarkedIds(inspector.view, sweep)).filter(isErased).length;
    const leaves = (await inspector.examine(markedBy(sweep)))
      .flatMap((row) => (isErased(row.id) ? row.leaves : []))
      .filter(({ force }) => force !== 'void');
    const digest = new StubDigest();
    await this.stub(sweep, 0, leaves, digest);
    const period = leaves.length > 0 ? computePeriod(leaves) : { from: 0, to: 0 };
    const removal = { cause: 'erasure' as const, job, rows, leaves: digest.count, digest: digest.end(), ...period };
    await this.commit(sweep, null, {
      id: sweep,
      change: { kind: 'removal', ...removal, sweep: { marked: 'go', marks } },
    });
  }
}
