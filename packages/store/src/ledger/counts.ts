// Counts what a retention run or an erasure would remove.
import { bindLowerCased, buildReadTree, compileTree, type Filters, fieldMatches, isEmailAddress } from '@annals/filter';
import { startOfMonth } from '@annals/record';
import { QueryParameters } from '../clickhouse/parameters.ts';
import { inPeriod } from './copies.ts';
import type { RowCondition } from './leaves.ts';
import type { LedgerView } from './ledger-view.ts';
import {
  expiredBy,
  heldBy,
  inPersonTenant,
  MONTH,
  namingPerson,
  type Person,
  quotesAnyId,
  type RemovalRules,
  retainedBy,
  sharingIdWith,
} from './removal-conditions.ts';

const SELECTIONS_PER_QUERY = 20;

export interface DueMonth {
  month: number;
  /** The number of rows of which every version has expired and none is held. */
  rows: number;
  /** The number of expired rows that a hold keeps. */
  held: number;
}

export const inMonth = (month: number): RowCondition =>
  inPeriod({ from: startOfMonth(month), to: startOfMonth(month + 1) });

/** Returns the months that have rows past their retention, oldest first. */
export async function findDueMonths(view: LedgerView, rules: RemovalRules, thisMonth: number): Promise<DueMonth[]> {
  const expired = expiredBy(rules, thisMonth);
  const shortest = Math.max(
    ...rules.policies.map(({ months, rules }) => Math.min(months, ...rules.flatMap((rule) => rule.months ?? []))),
  );
  const bound = new QueryParameters();
  const old = inPeriod({ to: startOfMonth(thisMonth - shortest) })(view, bound);
  const months = await view.select<[number]>(
    `SELECT DISTINCT ${MONTH} AS month FROM ${view.rows} WHERE ${old} AND ${expired(view, bound)} ORDER BY month`,
    bound,
  );
  const due: DueMonth[] = [];
  for (const [month] of months) {
    const bound = new QueryParameters();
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

/**
 * Returns the retention classes (values of `retention_months`) in which the month has expired copies that no hold
 * covers, and whether those copies are the majority in these classes.
 */
export async function findDueClasses(
  view: LedgerView,
  rules: RemovalRules,
  month: number,
  thisMonth: number,
): Promise<{ classes: number[]; areMostDue: boolean }> {
  const bound = new QueryParameters();
  const held = heldBy(rules, inMonth(month))(view, bound);
  const found = await view.select<[retentionMonths: number, due: number, all: number]>(
    `SELECT retention_months, countIf((${expiredBy(rules, thisMonth)(view, bound)}) AND NOT (${held})) AS due, count()
     FROM ${view.rows} WHERE ${inMonth(month)(view, bound)} GROUP BY retention_months HAVING due > 0 ORDER BY 1`,
    bound,
  );
  return {
    classes: found.map(([months]) => months),
    areMostDue: found.reduce((majority, [, due, all]) => majority + 2 * due - all, 0) > 0,
  };
}

export interface PersonCounts {
  erasable: number;
  held: number;
  retained: number;
}

/**
 * Builds a query that gives each row id that names the person, with its number of rows and whether it is held or
 * retained.
 */
function selectPersonIds(person: Person, rules: RemovalRules, view: LedgerView, bound: QueryParameters): string {
  const named = namingPerson(person, rules);
  return `SELECT id, uniqExact(occurred_at) AS size, max(${heldBy(rules, named)(view, bound)}) AS held,
      max(${retainedBy(rules)(view, bound)}) AS retained
    FROM ${view.rows} WHERE ${sharingIdWith(named)(view, bound)} GROUP BY id`;
}

export async function countPersonRows(view: LedgerView, person: Person, rules: RemovalRules): Promise<PersonCounts> {
  const bound = new QueryParameters();
  const [[erasable, held, retained] = [0, 0, 0]] = await view.select<[number, number, number]>(
    `SELECT sumIf(size, NOT held AND NOT retained), sumIf(size, held AND NOT retained), sumIf(size, retained)
     FROM (${selectPersonIds(person, rules, view, bound)})`,
    bound,
  );
  return { erasable, held, retained };
}

/**
 * Counts the other rows that have one of the person's ids as their `resourceId` or `subject`, or as a whole string in
 * their JSON.
 */
export async function countPersonMentions(view: LedgerView, person: Person, rules: RemovalRules): Promise<number> {
  const bound = new QueryParameters();
  const mentions = [
    `(${compileTree(fieldMatches('resourceId', person.ids), bound)})`,
    `subject IN ${bound.texts(person.ids)}`,
    `has(${bindLowerCased(person.ids.filter(isEmailAddress), bound)}, lowerUTF8(subject))`,
    ...['changes', 'context', 'payload', 'metadata'].map((column) => quotesAnyId(column, person, bound)),
  ];
  const [[count] = [0]] = await view.select<[number]>(
    `SELECT uniqExact(id, occurred_at) FROM ${view.rows}
     WHERE ${inPersonTenant(person, bound)} AND (${mentions.join(' OR ')})
       AND NOT (${sharingIdWith(namingPerson(person, rules))(view, bound)})`,
    bound,
  );
  return count;
}

/** The rows that an export was given. */
export interface ExportSelection {
  filters: Filters;
  /** When the export completed, in milliseconds since 1970, or `null` while it runs. */
  until: number | null;
}

/** Returns, for each selection, whether it contains an erasable row of the person. */
export async function selectErasable(
  view: LedgerView,
  person: Person,
  rules: RemovalRules,
  selections: readonly ExportSelection[],
): Promise<boolean[]> {
  const results: boolean[] = [];
  for (let start = 0; start < selections.length; start += SELECTIONS_PER_QUERY) {
    const bound = new QueryParameters();
    const columns = selections.slice(start, start + SELECTIONS_PER_QUERY).map(({ filters, until }) => {
      const wasStored = until === null ? 'true' : `received_at <= ${bound.time(until)}`;
      return `countIf((${compileTree(buildReadTree(filters), bound)}) AND ${wasStored})`;
    });
    const erasable = `SELECT id FROM (${selectPersonIds(person, rules, view, bound)}) WHERE NOT held AND NOT retained`;
    const counts = await view.select<number[]>(`SELECT ${columns} FROM ${view.rows} WHERE id IN (${erasable})`, bound);
    results.push(...counts.flat().map((count) => count > 0));
  }
  return results;
}
