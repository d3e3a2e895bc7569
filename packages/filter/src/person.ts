// Which rows are a person's. Erasure compiles these trees for stored rows, and matches them in memory for dead letters.
// The `person` filter, and so a hold on a person, uses the same comparison on one more fact: see `PERSON_FACTS`.
import { buildTenantTree } from './build-tree.ts';
import { matchesPersonId, PERSON_FACTS } from './comparisons/person-id.ts';
import type { Filters } from './filters.ts';
import { and, type FilterTree, fieldMatches } from './tree.ts';

export interface Person {
  /** All the ids and email addresses that the person is known by. */
  ids: readonly string[];
  /** `null` stands for every tenant. */
  tenantId: string | null;
}

/** The tree for the person's own rows, which an erasure removes: the person is their actor or their data subject. */
export const buildPersonTree = (person: Person): FilterTree =>
  and([buildTenantTree(person.tenantId), fieldMatches('actorOrDataSubject', person.ids)]);

/** Whether the filters ask for one of the person's ids: in a fact that names people, as `person`, or as a whole `q`. */
export function isAboutPerson(filters: Filters, { ids }: Person): boolean {
  const asksForId = (id: string): boolean =>
    PERSON_FACTS.some((fact) => filters[fact]?.some((value) => matchesPersonId(fact, value, id))) ||
    Boolean(filters.person?.some((value) => matchesPersonId('actorId', value, id))) ||
    Boolean(filters.q?.some((search) => search.trim().toLowerCase() === id.toLowerCase()));
  return ids.some(asksForId);
}
