// Filters applied to a row in memory, for a row that is not stored. `store/src/reads/filters.ts` says the same in SQL.

import type { Channel, Facts, Format, Geo } from '@annals/record';
import { matchesType, publisherType } from '@annals/record';
import { type Filters, MATCHED_FACTS } from './filters.ts';
import { hasAnyId, isPersonFact, matchesId, PERSON_FACTS } from './person.ts';
import { matchesSearch } from './words.ts';

export interface MatchableRow {
  /** 32 hex digits. */
  id: string;
  facts: Facts;
  format: Format;
  channel: Channel;
  geo: Geo | null;
}

/** A filter that is not given lets every row pass. */
const anyOf = <T>(wanted: readonly T[] | undefined, matches: (one: T) => boolean): boolean =>
  wanted?.some(matches) ?? true;

function matchesFact(fact: (typeof MATCHED_FACTS)[number], wanted: string, { facts, format }: MatchableRow): boolean {
  if (fact === 'eventType')
    return matchesType(wanted, facts.eventType) || matchesType(wanted, publisherType(format, facts));
  return isPersonFact(fact) ? matchesId(fact, wanted, facts[fact]) : wanted === facts[fact];
}

export function matchesFilters(filters: Filters, row: MatchableRow): boolean {
  const { facts } = row;
  const { from = facts.occurredAt, to = Number.POSITIVE_INFINITY } = filters;
  return (
    from <= facts.occurredAt &&
    facts.occurredAt < to &&
    MATCHED_FACTS.every((fact) => anyOf(filters[fact], (wanted) => matchesFact(fact, wanted, row))) &&
    anyOf(filters.person, (id) => hasAnyId(facts, PERSON_FACTS, [id])) &&
    anyOf(filters.statusCode, (code) => code === facts.statusCode) &&
    anyOf(filters.channel, (channel) => channel === row.channel) &&
    anyOf(filters.country, (country) => country === row.geo?.country) &&
    anyOf(filters.changedField, (field) => JSON.parse(facts.changes ?? '{}').changedFields?.includes(field)) &&
    anyOf(filters.q, (search) => matchesSearch(row.id, facts, search))
  );
}
