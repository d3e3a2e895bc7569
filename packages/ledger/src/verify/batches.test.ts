import { hashRowLeaf } from '@annals/tlog';
import { expect, test } from 'vitest';
import { buildBatch } from '../batch.ts';
import { buildLeaf, makeId } from '../ledger.fixture.ts';
import { checkBatch } from './batches.ts';

const [A, B] = ['a', 'b'].map((name, position) => buildLeaf({ id: makeId(name), position }));
const tombstone = (leaf, removal = 'committed') => ({ position: leaf.position, hash: hashRowLeaf(leaf), removal });

function check(leaves, tombstones = [], state = 'done') {
  const batch = buildBatch(A.batch, [A, B], state);
  const { isIntact, found } = checkBatch(batch, leaves, tombstones, ({ removal }) => removal === 'committed');
  return { isIntact, kinds: found.map(({ kind }) => kind) };
}

test.for([
  ['all of its leaves are there, in any order', [B, A], []],
  ['a leaf is stored twice', [A, B, B], []],
  ['a committed removal has replaced a leaf', [A], [tombstone(B)]],
  ['a leaf is still there beside its tombstone', [A, B], [tombstone(B)]],
])('a batch is intact if %s', ([, leaves, tombstones]) => {
  expect(check(leaves, tombstones)).toEqual({ isIntact: true, kinds: [] });
});

test.for([
  ['a deleted leaf', 'batch', [A], []],
  ['a changed leaf', 'batch', [A, { ...B, retentionMonths: 1 }], []],
  ['an added leaf', 'batch', [A, B, { ...B, position: 2 }], []],
  ['a tombstone with the wrong hash', 'batch', [A], [tombstone({ ...A, position: 1 })]],
  ['a tombstone that no control entry covers', 'removal', [A], [tombstone(B, 'unknown')]],
])('%s is reported as a fault of the %s', ([, kind, leaves, tombstones]) => {
  expect(check(leaves, tombstones)).toEqual({ isIntact: false, kinds: [kind] });
});

test('an abandoned batch that lacks leaves is not intact, but is no fault', () => {
  expect(check([A], [], 'abandoned')).toEqual({ isIntact: false, kinds: [] });
});
