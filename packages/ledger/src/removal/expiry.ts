// Removes one month's rows that are past their retention.
import { buildOwnEvent } from '@annals/own-events';
import { formatMonth, startOfMonth, toUuid } from '@annals/record';
import { expiredBy, findDueClasses, heldBy, planChunks } from '@annals/store';
import type { LedgerParts } from '../parts.ts';
import { TombstoneDigest } from '../verify/removals.ts';
import { countStoredRows, type RemovalCounts, selectExpiredRows } from './select-rows.ts';
import type { Sweeper } from './sweeper.ts';

export type ExpiryDependencies = Pick<LedgerParts, 'retention' | 'eventNames'>;

/** Returns `null`, with nothing removed, if a hold or a change of retention came first. */
async function tryToExpire(
  { retention, eventNames }: ExpiryDependencies,
  sweeper: Sweeper,
  month: number,
  thisMonth: number,
): Promise<RemovalCounts | null> {
  const { sweep, verified, inspector } = await sweeper.open(month);
  const rules = retention.getRules(verified.state);
  // A retention class is the number of months that a row was given when it was stored. It is part of the partition key.
  const { classes, areMostDue } = await findDueClasses(inspector.view, rules, month, thisMonth);
  const period = { from: startOfMonth(month), to: startOfMonth(month + 1) };
  const isInClasses = ({ retentionMonths }: { retentionMonths: number }): boolean => classes.includes(retentionMonths);

  const counts = { rows: 0, unverified: 0 };
  const digest = new TombstoneDigest();
  // The sweep has already written its sentinel mark.
  let marks = 1;
  let receivedBy = 0;
  const chunks = classes.length > 0 ? await planChunks(inspector.view, period) : [];
  for (const [step, { condition, wholePeriod }] of chunks.entries()) {
    const rows = await inspector.inspect(condition, [expiredBy(rules, thisMonth), heldBy(rules, wholePeriod)]);
    const expired = selectExpiredRows(rows);
    const toRemove = [...(await inspector.selectRemovable(expired))].filter(({ copies, leaves }) =>
      [...copies, ...leaves.filter(({ status }) => status === 'required')].every(isInClasses),
    );
    const leaves = toRemove
      .flatMap((row) => row.leaves)
      .filter((leaf) => leaf.status !== 'unregistered' && isInClasses(leaf));
    // ClickHouse holds the marks in memory, so we mark the smaller set: either the rows to keep or the rows to remove.
    const removing = new Set(toRemove);
    const marked = areMostDue
      ? rows.filter((row) => !removing.has(row) && [...row.copies, ...row.leaves].some(isInClasses))
      : toRemove;
    await sweeper.writeTombstones(sweep, step, leaves, digest);
    await sweeper.mark(sweep, marked);
    marks += marked.length;
    for (const { receivedAt } of leaves) receivedBy = Math.max(receivedBy, receivedAt);
    counts.rows += countStoredRows(toRemove);
    counts.unverified += expired.length - toRemove.length;
  }
  if (counts.rows === 0) return counts;

  const plan = {
    marked: areMostDue ? ('stay' as const) : ('go' as const),
    marks,
    within: { month, classes, receivedBy },
  };
  const removal = {
    cause: 'expiry' as const,
    job: sweeper.jobId,
    rows: counts.rows,
    leaves: digest.count,
    digest: digest.end(),
    ...period,
  };
  const data = { removalId: toUuid(sweep), month: formatMonth(month), rowCount: counts.rows };
  const isCommitted = await sweeper.commit(sweep, verified, {
    id: sweep,
    change: { kind: 'removal', ...removal, sweep: plan },
    events: [buildOwnEvent(eventNames, { name: 'audit.retention.expired', data })],
  });
  return isCommitted ? counts : null;
}

/** Removes the month's expired rows that no hold covers. Returns how many it left because they don't match the ledger. */
export async function expireMonth(
  dependencies: ExpiryDependencies,
  sweeper: Sweeper,
  month: number,
  thisMonth: number,
): Promise<number> {
  for (;;) {
    const counts = await tryToExpire(dependencies, sweeper, month, thisMonth);
    await sweeper.finishOrAbandon();
    if (counts) return counts.unverified;
  }
}
