// How a row names a person, in SQL. `record/src/person.ts` has the definition.
import { ignoresCase, PERSON_FACTS, type PersonFact } from '@annals/filter';
import { columnOf } from '../clickhouse/columns.ts';
import type { Parameters } from '../clickhouse/parameters.ts';

/** The index `by_person` is of this very expression, and serves only a query that repeats it. */
export const PERSON_IDS: string = `[${PERSON_FACTS.map((fact) => `lowerUTF8(${columnOf(fact)})`).join(', ')}]`;

/** SQL for a list of these texts in lower case. ClickHouse converts them, so that they get the rules of its columns. */
export const lowerCased = (texts: readonly string[], bound: Parameters): string =>
  `arrayMap(text -> lowerUTF8(text), ${bound.texts(texts)})`;

/** SQL for whether a row has one of the ids in one of the facts. */
export function hasAnyId(facts: readonly PersonFact[], ids: readonly string[], bound: Parameters): string {
  const tests = facts.flatMap((fact) => {
    const exact = ids.filter((id) => !ignoresCase(fact, id));
    const anyCase = ids.filter((id) => ignoresCase(fact, id));
    return [
      ...(exact.length > 0 ? [`${columnOf(fact)} IN ${bound.texts(exact)}`] : []),
      ...(anyCase.length > 0 ? [`has(${lowerCased(anyCase, bound)}, lowerUTF8(${columnOf(fact)}))`] : []),
    ];
  });
  const matches = `(${tests.join(' OR ') || 'false'})`;
  // An exact match on one column has that column's own index. The first test here only lets the others use an index too.
  const isExact = facts.every((fact) => ids.every((id) => !ignoresCase(fact, id)));
  return isExact ? matches : `(hasAny(${PERSON_IDS}, ${lowerCased(ids, bound)}) AND ${matches})`;
}

/** SQL for a fact as counts group it. An email address is in lower case, so that one person counts once. */
export function countedId(fact: PersonFact): string {
  const column = columnOf(fact);
  if (fact === 'actorEmail') return `lowerUTF8(${column})`;
  return String.raw`if(position(${column}, '@') > 0 AND match(${column}, '^[^@\\s]+@[^@\\s]+$'), lowerUTF8(${column}), ${column})`;
}
