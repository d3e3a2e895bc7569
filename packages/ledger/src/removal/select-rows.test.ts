import { expect, test } from 'vitest';
import { selectErasableIds, selectExpiredRows } from './select-rows.ts';

const row = (id, ...copies) => ({ id, copies: copies.map((matches) => ({ matches })) });

test('a row expires only if all of its copies have expired and none is held', () => {
  const [EXPIRED, CURRENT, HELD] = [
    [true, false],
    [false, false],
    [true, true],
  ];
  const rows = [row('expired', EXPIRED, EXPIRED), row('mixed', EXPIRED, CURRENT), row('held', EXPIRED, HELD)];
  expect(selectExpiredRows(rows).map(({ id }) => id)).toEqual(['expired']);
});

const NAMED = [true, false, false];
const UNNAMED = [false, false, false];
const HELD = [false, true, false];
const RETAINED = [false, false, true];
const select = (rows, removable = rows) => selectErasableIds(rows, new Set(removable));

test('an erasure takes every row and version of an id that names the person, and no other id', () => {
  const rows = [row('a', NAMED, UNNAMED), row('a', UNNAMED), row('b', UNNAMED)];
  expect(select(rows)).toEqual({ ids: ['a'], counts: { rows: 2, unverified: 0 } });
});

test('a hold or a retention rule on any version keeps the whole id', () => {
  const rows = [row('a', NAMED, HELD), row('b', NAMED), row('b', RETAINED)];
  expect(select(rows)).toEqual({ ids: [], counts: { rows: 0, unverified: 0 } });
});

test("an id stays, and counts as unverified, if one of its rows doesn't match the ledger", () => {
  const rows = [row('a', NAMED), row('a', NAMED)];
  expect(select(rows, [rows[0]])).toEqual({ ids: [], counts: { rows: 0, unverified: 2 } });
});

test('a leaf that has no stored copy is not counted as an erased row', () => {
  expect(select([row('a', NAMED), row('a')]).counts.rows).toBe(1);
});
