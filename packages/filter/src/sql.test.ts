// `store/src/reads/filters.live.test.ts` runs the SQL on ClickHouse. These tests check its shape.
import { expect, test } from 'vitest';
import { buildFilterTree, buildReadTree } from './build-tree.ts';
import { ALL_FIELDS } from './fields.ts';
import { SEARCH_WORDS } from './search/sql.ts';
import { compileAnyTree, compileClauses, compileTree } from './sql.ts';
import { fieldMatches, not, or } from './tree.ts';

const placeholder = () => '?';
const params = { bind: placeholder, text: placeholder, texts: placeholder, time: placeholder, id: placeholder };

test.each(Object.keys(ALL_FIELDS))('the values of %s are bound, and never written into the SQL', (field) => {
  expect(compileTree(fieldMatches(field, ["zzz'", 'zzz.*', 'zzz@example.org']), params)).not.toContain('zzz');
});

test("conditions on a row's key are kept apart from those in which its versions may differ", () => {
  expect(compileClauses(buildFilterTree({ from: 1, tenantId: ['north'], action: ['read'] }), params)).toEqual({
    rowClauses: ['occurred_at >= ?', 'tenant_id IN ?'],
    versionClauses: ['action IN ?'],
    needsFirstArrival: false,
  });
});

test('an "or" is a version clause if any of its branches is', () => {
  const tree = or([fieldMatches('tenantId', ['north']), not(fieldMatches('action', ['read']))]);
  expect(compileClauses(tree, params).versionClauses).toEqual(['(tenant_id IN ?) OR (NOT (action IN ?))']);
});

test.each([{ channel: ['nats'] }, { country: ['SE'] }])("%j needs each version's first arrival", (filters) => {
  expect(compileClauses(buildFilterTree(filters), params).needsFirstArrival).toBe(true);
});

test('an export with no filters needs no subquery and no FINAL', () => {
  expect(compileClauses(buildReadTree({ exceptExport: 'x1' }), params)).toMatchObject({
    versionClauses: [],
    needsFirstArrival: false,
  });
});

test("many searches share one copy of the expression for a row's words", () => {
  const trees = ['refund', 'wire transfer', 'a@b'].map((search) => buildFilterTree({ q: [search] }));
  expect(compileAnyTree(trees, params).split(SEARCH_WORDS)).toHaveLength(2);
});
