// Whether a hold covers a row that isn't stored yet. Stored rows are matched by the same SQL as any search.
import type { Receipt } from '@annals/ledger';
import { type Facts, type Filters, MATCHED_FACTS, matchesType } from '@annals/record';

const folded = (text: string): string => text.normalize('NFKC').toUpperCase().toLowerCase().replaceAll('ς', 'σ');

/** Looser than a search, since a part of a word counts too. The next run of retention takes what that lets in. */
function mayHaveWords(search: string, { subject, changes, context, payload }: Facts): boolean {
  const text = folded([subject, changes, context, payload].join(' '));
  return (folded(search).match(/[\p{L}\p{N}]+/gu) ?? []).every((word) => text.includes(word));
}

export function covers(filters: Filters, facts: Facts, { channel, geo }: Pick<Receipt, 'channel' | 'geo'>): boolean {
  const { from = facts.occurredAt, to = Number.POSITIVE_INFINITY } = filters;
  const anyOf = <T>(wanted: readonly T[] | undefined, fits: (one: T) => boolean): boolean => wanted?.some(fits) ?? true;
  return (
    from <= facts.occurredAt &&
    facts.occurredAt < to &&
    MATCHED_FACTS.every((fact) =>
      anyOf(filters[fact], (value) => (fact === 'eventType' ? matchesType(value, facts[fact]) : value === facts[fact])),
    ) &&
    anyOf(filters.statusCode, (code) => code === facts.statusCode) &&
    anyOf(filters.channel, (one) => one === channel) &&
    anyOf(filters.country, (country) => country === geo?.country) &&
    anyOf(filters.changedField, (field) => JSON.parse(facts.changes ?? '{}').changedFields?.includes(field)) &&
    anyOf(filters.q, (search) => mayHaveWords(search, facts))
  );
}
