// Erases a person's rows. An `erasure` control entry first bars their ids, and then a `removal` entry deletes the rows.
import { hash } from 'node:crypto';
import {
  countPersonRows,
  heldBy,
  namingPerson,
  type Person,
  type RemovalRules,
  type RowCondition,
  readIdsReceivedIn,
  readRecentlyAbandoned,
  retainedBy,
  rulesForErasing,
  sharingIdWith,
  splitIntoSlices,
} from '@annals/store';
import { parseLedgerEntry } from '@annals/tlog';
import { buildErasedList, type ErasedRows } from '../erased-rows.ts';
import type { LedgerParts } from '../parts.ts';
import { type RemovalCounts, selectErasableIds } from './select-rows.ts';
import type { Sweeper } from './sweeper.ts';

/** This limit lets an erasure end even if new rows for the person keep arriving. */
const MAX_PASSES = 3;
/** The records of a batch get arrival times a microsecond apart, so no batch spans this long. */
const MAX_BATCH_SPAN_MS = 2000;

export type EraseRowsDependencies = Pick<LedgerParts, 'ledger' | 'retention' | 'postgres' | 'openView'>;

/** Is called while the rows are still there, and while no export can begin. */
export type BeforeErasing = (rules: RemovalRules) => Promise<void>;

/** Returns `null`, with nothing removed, if a hold or a change of retention came first. */
async function tryToErase(
  { retention }: EraseRowsDependencies,
  sweeper: Sweeper,
  person: Person,
  slice: RowCondition,
  beforeErasing: BeforeErasing,
): Promise<RemovalCounts | null> {
  const { sweep, verified, inspector } = await sweeper.open(null);
  const rules = rulesForErasing(person, retention.getRules(verified.state));
  const namesPerson = namingPerson(person, rules);
  const rows = await inspector.inspect(slice, [namesPerson, heldBy(rules, namesPerson), retainedBy(rules)]);
  const { ids, counts } = selectErasableIds(rows, await inspector.selectRemovable(rows));
  if (ids.length === 0) return counts;

  await sweeper.markIds(sweep, ids);
  await beforeErasing(rules);
  const list = buildErasedList(verified, ids);
  const change = { kind: 'erasure' as const, job: sweeper.jobId, sweep, rows: counts.rows, list: hash('sha256', list) };
  return (await sweeper.commit(sweep, verified, { change, list })) ? counts : null;
}

/**
 * Removes the rows that name a person, except those that are held or retained. Returns how many rows it left because
 * they don't match the ledger.
 */
export async function eraseRows(
  dependencies: EraseRowsDependencies,
  sweeper: Sweeper,
  person: Person,
  beforeErasing: BeforeErasing,
): Promise<number> {
  const { ledger, retention, openView } = dependencies;
  let unverified = 0;
  await ledger.waitUntilSealed(sweeper.signal);
  for (let pass = 1; pass <= MAX_PASSES; pass++) {
    const rules = rulesForErasing(person, retention.getRules((await ledger.current()).state));
    const { erasable, held, retained } = await countPersonRows(openView(sweeper.signal), person, rules);
    if (erasable <= unverified) return erasable;
    unverified = 0;
    for (const slice of splitIntoSlices(sharingIdWith(namingPerson(person, rules)), erasable + held + retained)) {
      let counts: RemovalCounts | null = null;
      while (!counts) {
        counts = await tryToErase(dependencies, sweeper, person, slice, beforeErasing);
        await sweeper.finishOrAbandon();
      }
      unverified += counts.unverified;
    }
  }
  return unverified;
}

/** Returns the ids of erased rows that are back, because the insert of an abandoned batch reached ClickHouse late. */
export async function findReinsertedRows(
  { ledger, postgres, openView }: Pick<LedgerParts, 'ledger' | 'postgres' | 'openView'>,
  erasedRows: ErasedRows,
  signal: AbortSignal,
): Promise<string[]> {
  const verified = await ledger.cached();
  const lastErasure = verified.state.erasures.at(-1);
  const ids = new Set<string>();
  for (const { text } of lastErasure ? await readRecentlyAbandoned(postgres, lastErasure.sequence) : []) {
    const at = parseLedgerEntry(text)?.at ?? 0;
    const isErased = await erasedRows.load(verified);
    for (const id of await readIdsReceivedIn(openView(signal), { from: at, to: at + MAX_BATCH_SPAN_MS }))
      if (isErased?.(id)) ids.add(id);
  }
  return [...ids];
}

export async function removeReinsertedRows(dependencies: EraseRowsDependencies, sweeper: Sweeper): Promise<void> {
  const ids = await findReinsertedRows(dependencies, sweeper.erasedRows, sweeper.signal);
  if (ids.length === 0) return;
  const { sweep } = await sweeper.open(null);
  await sweeper.markIds(sweep, ids);
  // An earlier erasure has already counted these rows.
  await sweeper.commitErasedRows(sweep, { job: sweeper.jobId, rows: 0 });
  await sweeper.finishOrAbandon();
}
