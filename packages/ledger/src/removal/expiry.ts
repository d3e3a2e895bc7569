import { ownEvent } from '@annals/own-events';
import { nameOfMonth, startOfMonth, toUuid } from '@annals/record';
import { dueClasses, expiredBy, heldBy, planChunks } from '@annals/store';
import { StubDigest } from '../verify/removals.ts';
import type { Sweeper } from './sweep.ts';

export interface Removed {
  rows: number;
  /** Rows that were left because they don't match the ledger. Removing one would cover up what was done to it. */
  unverified: number;
}

/** `null` if a hold or a change of retention came first, so that nothing was removed. */
async function tryToExpire(sweeper: Sweeper, month: number, thisMonth: number): Promise<Removed | null> {
  const { ledger, job } = sweeper;
  const { sweep, footing, inspector } = await sweeper.open(month);
  const rules = ledger.rulesIn(footing.state);
  const { classes, areMostDue } = await dueClasses(inspector.view, rules, month, thisMonth);
  const period = { from: startOfMonth(month), to: startOfMonth(month + 1) };
  const isInClasses = ({ retentionMonths }: { retentionMonths: number }): boolean => classes.includes(retentionMonths);

  const outcome = { rows: 0, unverified: 0 };
  const digest = new StubDigest();
  let [marks, receivedBy] = [1, 0];
  const stretches = classes.length > 0 ? await planChunks(inspector.view, period) : [];
  for (const [step, { condition: among, wholePeriod: around }] of stretches.entries()) {
    const rows = await inspector.examine(among, [expiredBy(rules, thisMonth), heldBy(rules, around)]);
    const due = rows.filter(({ copies }) => copies.every(({ matches: [isExpired, isHeld] }) => isExpired && !isHeld));
    const going = new Set(
      (await inspector.removable(due))
        .values()
        .filter((row) => [...row.copies, ...row.leaves.filter(({ force }) => force === 'due')].every(isInClasses)),
    );
    const leaves = [...going].flatMap((row) => row.leaves).filter((leaf) => leaf.force !== 'void' && isInClasses(leaf));
    // Whichever are fewer are marked, since ClickHouse holds the marks in memory.
    const marked = areMostDue
      ? rows.filter((row) => !going.has(row) && [...row.copies, ...row.leaves].some(isInClasses))
      : [...going];
    await sweeper.stub(sweep, step, leaves, digest);
    await sweeper.mark(sweep, marked);
    marks += marked.length;
    for (const { receivedAt } of leaves) receivedBy = Math.max(receivedBy, receivedAt);
    outcome.rows += going.values().reduce((sum, { copies }) => sum + Math.sign(copies.length), 0);
    outcome.unverified += due.length - going.size;
  }
  if (outcome.rows === 0) return outcome;

  const plan = {
    marked: areMostDue ? ('stay' as const) : ('go' as const),
    marks,
    within: { month, classes, receivedBy },
  };
  const removal = {
    cause: 'expiry' as const,
    job,
    rows: outcome.rows,
    leaves: digest.count,
    digest: digest.end(),
    ...period,
  };
  const data = { removalId: toUuid(sweep), month: nameOfMonth(month), rowCount: outcome.rows };
  const events = [ownEvent(ledger.settings, { name: 'audit.retention.expired', data })];
  const isDecreed = await sweeper.commit(sweep, footing, {
    id: sweep,
    change: { kind: 'removal', ...removal, sweep: plan },
    events,
  });
  return isDecreed ? outcome : null;
}

/** Removes the rows of a month that are past their retention, and under no hold. Returns how many are unverified. */
export async function expire(sweeper: Sweeper, month: number, thisMonth: number): Promise<number> {
  for (;;) {
    const outcome = await tryToExpire(sweeper, month, thisMonth);
    await sweeper.settle();
    if (outcome) return outcome.unverified;
  }
}
