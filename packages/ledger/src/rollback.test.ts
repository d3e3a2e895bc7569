import { expect, test } from 'vitest';
import { buildState, buildTree, originChange } from './ledger.fixture.ts';
import { findLostCheckpoints, RESTORED_ROOT } from './rollback.ts';

/** Each letter is an entry. The log has the entries `stored`, and its checkpoint covers the entries `signed`. */
function findLost(stored, signed, seen, state = buildState()) {
  return findLostCheckpoints(buildTree(stored).paths, state, signed && buildTree(signed).checkpoint, [seen]);
}

test.for([
  ['is the signed tree', 'abc', 'abc', 'abc'],
  ['is how the signed tree begins', 'abcde', 'abcde', 'abc'],
  ['is ahead of the signed tree, but its entries are stored', 'abcde', 'abc', 'abcd'],
  ['is stored, and nothing is signed yet', 'abc', null, 'abc'],
])('a tree is not lost if it %s', async ([, stored, signed, seen]) => {
  expect(await findLost(stored, signed, buildTree(seen).checkpoint)).toEqual([]);
});

test.for([
  ['has fewer entries', 'ab', 'ab'],
  ['has as many entries, but other ones', 'abX', 'abX'],
  ['has grown past it with other entries', 'abXYZ', 'abXYZ'],
  ['has other entries after its checkpoint', 'abX', 'ab'],
  ['is empty', '', null],
])('a tree is lost if the log %s', async ([, stored, signed]) => {
  const seen = buildTree('abc').checkpoint;
  expect(await findLost(stored, signed, seen)).toEqual([seen]);
});

test('the marker of a restore counts as lost until the log is restarted', async () => {
  const marker = { origin: 'annals/1', size: 2 ** 48, root: RESTORED_ROOT };
  expect(await findLost('abc', 'abc', marker)).toEqual([marker]);
  expect(await findLost('abc', 'abc', marker, buildState(originChange('annals/2', 3)))).toEqual([]);
});

test('a tree of a later origin shows that the log has lost a restart', async () => {
  const seen = buildTree('abc', 'annals/2').checkpoint;
  expect(await findLost('abc', 'abc', seen)).toEqual([seen]);
});
