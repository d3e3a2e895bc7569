// What a run of retention, or an erasure, would take.
import { bindLowerCased, buildReadTree, compileTree, type Filters, fieldMatches, isEmailAddress } from '@annals/filter';
import { startOfMonth } from '@annals/record';
import { Parameters } from '../clickhouse/parameters.ts';
import { inPeriod } from './copies.ts';
import type { Among } from './leaves.ts';
import type { LedgerView } from './ledger-view.ts';
import {
  expiredBy,
  heldBy,
  inTenantOf,
  MONTH,
  naming,
  type Person,
  quotesAnyId,
  type Rules,
  retainedBy,
  underIdsOf,
} from './verdicts.ts';

const SELECTIONS_PER_QUERY = 20;

export interface DueMonth {
  month: number;
  /** Rows of which every version has expired, and none is held. */
  rows: number;
  /** Those that would go but for a hold. */
  held: number;
}

export const inMonth = (month: number): Among => inPeriod({ from: startOfMonth(month), to: startOfMonth(month + 1) });

/** The months that have rows past their retention, oldest first. */
export async function dueMonths(view: LedgerView, rules: Rules, thisMonth: number): Promise<DueMonth[]> {
  const expired = expiredBy(rules, thisMonth);
  const shortest = Math.max(
    ...rules.policies.map(({ months, rules }) => Math.min(months, ...rules.flatMap((rule) => rule.months ?? []))),
  );
  const bound = new Parameters();
  const old = inPeriod({ to: startOfMonth(thisMonth - shortest) })(view, bound);
  const months = await view.select<[number]>(
    `SELECT DISTINCT ${MONTH} AS month FROM ${view.rows} WHERE ${old} AND ${expired(view, bound)} ORDER BY month`,
    bound,
  );
  const due: DueMonth[] = [];
  for (const [month] of months) {
    const bound = new Parameters();
    const [[rows, held] = [0, 0]] = await view.select<[number, number]>(
      `SELECT countIf(NOT held), countIf(held) FROM (
         SELECT max(${heldBy(rules, inMonth(month))(view, bound)}) AS held
         FROM ${view.rows} WHERE ${inMonth(month)(view, bound)}
         GROUP BY id, occurred_at HAVING min(${expired(view, bound)}))`,
      bound,
    );
    if (rows + held > 0) due.push({ month, rows, held });
  }
  return due;
}

/** The retention classes in which a month has copies that are due, and whether those are most of what the classes hold. */
export async function dueClasses(
  view: LedgerView,
  rules: Rules,
  month: number,
  thisMonth: number,
): Promise<{ classes: number[]; areMostDue: boolean }> {
  const bound = new Parameters();
  const held = heldBy(rules, inMonth(month))(view, bound);
  const found = await view.select<[retentionMonths: number, due: number, all: number]>(
    `SELECT retention_months, countIf((${expiredBy(rules, thisMonth)(view, bound)}) AND NOT (${held})) AS due, count()
     FROM ${view.rows} WHERE ${inMonth(month)(view, bound)} GROUP BY retention_months HAVING due > 0 ORDER BY 1`,
    bound,
  );
  return {
    classes: found.map(([months]) => months),
    areMostDue: found.reduce((lead, [, due, all]) => lead + 2 * due - all, 0) > 0,
  };
}

export interface PersonCounts {
  erasable: number;
  held: number;
  retained: number;
}

/** A query for each id that names the person, with its number of rows, and whether it is held or retained. */
function idsOf(person: Person, rules: Rules, view: LedgerView, bound: Parameters): string {
  const named = naming(person, rules);
  return `SELECT id, uniqExact(occurred_at) AS size, max(${heldBy(rules, named)(view, bound)}) AS held,
      max(${retainedBy(rules)(view, bound)}) AS retained
    FROM ${view.rows} WHERE ${underIdsOf(named)(view, bound)} GROUP BY id`;
}

export async function countRowsOf(view: LedgerView, person: Person, rules: Rules): Promise<PersonCounts> {
  const bound = new Parameters();
  const [[erasable, held, retained] = [0, 0, 0]] = await view.select<[number, number, number]>(
    `SELECT sumIf(size, NOT held AND NOT retained), sumIf(size, held AND NOT retained), sumIf(size, retained)
     FROM (${idsOf(person, rules, view, bound)})`,
    bound,
  );
  return { erasable, held, retained };
}

/** Other rows that have one of the person's ids as their `resourceId` or `subject`, or as a whole string in their JSON. */
export async function countMentionsOf(view: LedgerView, person: Person, rules: Rules): Promise<number> {
  const bound = new Parameters();
  const mentions = [
    `(${compileTree(fieldMatches('resourceId', person.ids), bound)})`,
    `subject IN ${bound.texts(person.ids)}`,
    `has(${bindLowerCased(person.ids.filter(isEmailAddress), bound)}, lowerUTF8(subject))`,
    ...['changes', 'context', 'payload', 'metadata'].map((column) => quotesAnyId(column, person, bound)),
  ];
  const [[count] = [0]] = await view.select<[number]>(
    `SELECT uniqExact(id, occurred_at) FROM ${view.rows}
     WHERE ${inTenantOf(person, bound)} AND (${mentions.join(' OR ')})
       AND NOT (${underIdsOf(naming(person, rules))(view, bound)})`,
    bound,
  );
  return count;
}

/** The rows that an export was given. */
export interface Selection {
  filters: Filters;
  /** Milliseconds since 1970, or `null` while it runs. */
  until: number | null;
}

/** For each selection, whether it has an erasable row of the person. */
export async function selectErasable(
  view: LedgerView,
  person: Person,
  rules: Rules,
  selections: readonly Selection[],
): Promise<boolean[]> {
  const answers: boolean[] = [];
  for (let start = 0; start < selections.length; start += SELECTIONS_PER_QUERY) {
    const bound = new Parameters();
    const questions = selections.slice(start, start + SELECTIONS_PER_QUERY).map(({ filters, until }) => {
      const wasStored = until === null ? 'true' : `received_at <= ${bound.time(until)}`;
      return `countIf((${compileTree(buildReadTree(filters), bound)}) AND ${wasStored})`;
    });
    const erasable = `SELECT id FROM (${idsOf(person, rules, view, bound)}) WHERE NOT held AND NOT retained`;
    const counts = await view.select<number[]>(
      `SELECT ${questions} FROM ${view.rows} WHERE id IN (${erasable})`,
      bound,
    );
    answers.push(...counts.flat().map((count) => count > 0));
  }
  return answers;
}
