import { expect, test } from 'vitest';
import { matchesFilters, matchesTree } from './matcher.ts';
import { buildPersonTree, isAboutPerson } from './person.ts';
import { buildRow } from './row.fixture.ts';

const ADA = { ids: ['emp7', 'ada@example.org'], tenantId: null };

test.each([
  [{ actorId: 'emp7' }, true],
  [{ actorId: 'EMP7' }, false],
  [{ actorEmail: 'EMP7' }, true],
  [{ dataSubjectId: 'Ada@Example.org' }, true],
  [{ resourceId: 'emp7' }, false],
  [{}, false],
])("whether a row with %j is the person's own is %s", (facts, expected) => {
  expect(matchesTree(buildPersonTree(ADA), buildRow(facts))).toBe(expected);
});

test("a person's ids apply only in the person's tenant", () => {
  const tree = buildPersonTree({ ...ADA, tenantId: 'north' });
  const rows = ['north', 'south'].map((tenantId) => buildRow({ tenantId, actorId: 'emp7' }));
  expect(rows.map((row) => matchesTree(tree, row))).toEqual([true, false]);
});

test('a hold on a person covers every row that erasing the person would remove', () => {
  const rows = ['actorId', 'actorEmail', 'dataSubjectId', 'resourceId'].flatMap((fact) =>
    ['emp7', 'EMP7', 'ADA@example.org', 'bob'].map((id) => buildRow({ [fact]: id })),
  );
  const erased = rows.filter((row) => matchesTree(buildPersonTree(ADA), row));
  expect(erased).toHaveLength(7);
  expect(erased.filter((row) => !matchesFilters({ person: ADA.ids }, row))).toEqual([]);
});

test.each([
  [{ person: ['ADA@example.org'] }, true],
  [{ resourceId: ['emp7'], action: ['read'] }, true],
  [{ q: [' Emp7 '] }, true],
  [{ q: ['emp7 refund'] }, false],
  [{ actorId: ['EMP7'] }, false],
  [{ projectId: ['emp7'] }, false],
])('whether the filters %j are about the person is %s', (filters, expected) => {
  expect(isAboutPerson(filters, ADA)).toBe(expected);
});
