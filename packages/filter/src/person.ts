// How a row names a person. `store/src/reads/person.ts` says the same in SQL.
import type { Facts } from '@annals/record';

/** The facts that the `person` filter looks at. */
export const PERSON_FACTS = ['actorId', 'actorEmail', 'dataSubjectId', 'resourceId'] as const satisfies (keyof Facts)[];

export type PersonFact = (typeof PERSON_FACTS)[number];

/** The facts that make a row a person's own, so that erasing the person removes the row. */
export const ERASED_BY_FACTS = ['actorId', 'actorEmail', 'dataSubjectId'] as const satisfies PersonFact[];

export const isPersonFact = (name: string): name is PersonFact => PERSON_FACTS.includes(name as PersonFact);

export const isEmailAddress = (text: string): boolean => /^[^@\s]+@[^@\s]+$/.test(text);

/** Email addresses match in any letter case, whichever fact holds them. All other ids must match exactly. */
export const ignoresCase = (fact: PersonFact, id: string): boolean => fact === 'actorEmail' || isEmailAddress(id);

/** Whether `id` matches `value`, which is what a row has as that fact. */
export const matchesId = (fact: PersonFact, id: string, value: string | null): boolean =>
  id === value || (ignoresCase(fact, id) && id.toLowerCase() === value?.toLowerCase());

/** Whether a row has one of the ids in one of the facts. */
export const hasAnyId = (row: Pick<Facts, PersonFact>, facts: readonly PersonFact[], ids: readonly string[]): boolean =>
  facts.some((fact) => ids.some((id) => matchesId(fact, id, row[fact])));
