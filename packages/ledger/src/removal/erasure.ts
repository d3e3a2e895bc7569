import { hash } from 'node:crypto';
import {
  type Among,
  countRowsOf,
  heldBy,
  naming,
  type Person,
  type Rules,
  readIdsReceivedIn,
  readRecentlyAbandoned,
  retainedBy,
  rulesForErasing,
  splitIntoSlices,
  underIdsOf,
} from '@annals/store';
import { parseLedgerEntry } from '@annals/tlog';
import { buildErasedList } from '../erased-rows.ts';
import type { Removed } from './expiry.ts';
import type { Sweeper } from './sweep.ts';

/** Rows that keep arriving for the person can't keep an erasure from ending. */
const MAX_PASSES = 3;
/** A batch's receipts are a microsecond apart, so none spans this long. */
const BATCH_SPAN_MS = 2000;

/** Called while no export can begin, and before the rows are gone. */
export type BeforeErasing = (rules: Rules) => Promise<void>;

/** `null` if a hold or a change of retention came first, so that nothing was removed. */
async function tryToErase(
  sweeper: Sweeper,
  person: Person,
  among: Among,
  before: BeforeErasing,
): Promise<Removed | null> {
  const { sweep, footing, inspector } = await sweeper.open(null);
  const rules = rulesForErasing(person, sweeper.ledger.rulesIn(footing.state));
  const named = naming(person, rules);
  const rows = await inspector.examine(among, [named, heldBy(rules, named), retainedBy(rules)]);
  const removable = await inspector.removable(rows);
  const outcome = { rows: 0, unverified: 0 };
  const ids: string[] = [];
  // The list bars an id at any time, so all that is under it goes or stays together.
  for (const [id, under] of Map.groupBy(rows, (row) => row.id)) {
    const answers = under.flatMap(({ copies }) => copies.map((copy) => copy.matches));
    if (!answers.some(([isNamed]) => isNamed) || answers.some(([, isHeld, isRetained]) => isHeld || isRetained))
      continue;
    const isErasable = under.every((row) => removable.has(row));
    outcome[isErasable ? 'rows' : 'unverified'] += under.filter(({ copies }) => copies.length > 0).length;
    if (isErasable) ids.push(id);
  }
  if (ids.length === 0) return outcome;

  await sweeper.mark(
    sweep,
    ids.map((id) => ({ id, occurredAt: 0 })),
  );
  await before(rules);
  const list = buildErasedList(footing, ids);
  const deed = { kind: 'erasure' as const, job: sweeper.job, sweep, rows: outcome.rows, list: hash('sha256', list) };
  return (await sweeper.commit(sweep, footing, { change: deed, list })) ? outcome : null;
}

/** Removes the rows that name a person, but for those that are held or retained. Returns how many are unverified. */
export async function erase(sweeper: Sweeper, person: Person, before: BeforeErasing): Promise<number> {
  const { ledger, signal } = sweeper;
  let unverified = 0;
  await ledger.waitUntilSealed(signal);
  for (let pass = 1; pass <= MAX_PASSES; pass++) {
    const rules = rulesForErasing(person, ledger.rulesIn((await ledger.current()).state));
    const { erasable, held, retained } = await countRowsOf(ledger.view(signal), person, rules);
    if (erasable <= unverified) return erasable;
    unverified = 0;
    for (const among of splitIntoSlices(underIdsOf(naming(person, rules)), erasable + held + retained)) {
      let outcome: Removed | null = null;
      while (!outcome) {
        outcome = await tryToErase(sweeper, person, among, before);
        await sweeper.settle();
      }
      unverified += outcome.unverified;
    }
  }
  return unverified;
}

/** Erased rows that are there again, because an insert that had been given up reached ClickHouse after all. */
export async function stragglers({ ledger, erased, signal }: Sweeper): Promise<string[]> {
  const footing = await ledger.known();
  const last = footing.state.erasures.at(-1);
  const ids = new Set<string>();
  for (const { text } of last ? await readRecentlyAbandoned(ledger.stores.postgres, last.turn) : []) {
    const at = parseLedgerEntry(text)?.at ?? 0;
    const isErased = await erased.asOf(footing);
    for (const id of await readIdsReceivedIn(ledger.view(signal), { from: at, to: at + BATCH_SPAN_MS }))
      if (isErased?.(id)) ids.add(id);
  }
  return [...ids];
}

export async function sweepStragglers(sweeper: Sweeper): Promise<void> {
  const ids = await stragglers(sweeper);
  if (ids.length === 0) return;
  const { sweep } = await sweeper.open(null);
  await sweeper.mark(
    sweep,
    ids.map((id) => ({ id, occurredAt: 0 })),
  );
  await sweeper.removeErased(sweep, { job: sweeper.job, rows: 0 });
  await sweeper.settle();
}
