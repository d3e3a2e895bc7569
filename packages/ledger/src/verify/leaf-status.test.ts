import { DAY_MS } from '@annals/record';
import { expect, test } from 'vitest';
import { buildBatch } from '../batch.ts';
import { buildLeaf, makeId, NOON } from '../ledger.fixture.ts';
import { createStatusDecider } from './leaf-status.ts';

const LEAF = buildLeaf();
const tombstone = (removal, position = 0) => ({ batch: LEAF.batch, position, removal });

function decide({ leaf = LEAF, state = 'done', tombstones = [] }) {
  const batches = new Map([[LEAF.batch, buildBatch(LEAF.batch, [LEAF], state)]]);
  return createStatusDecider(batches, tombstones, (removal) => removal === 'ended')(leaf);
}

test.for([
  ['required', 'its batch is done', {}],
  ['required', 'only another leaf has a tombstone', { tombstones: [tombstone('ended', 1)] }],
  ['optional', 'its batch is pending', { state: 'pending' }],
  ['optional', 'its batch was abandoned', { state: 'abandoned' }],
  ['optional', 'its removal is under way', { tombstones: [tombstone('open')] }],
  ['optional', 'a second removal is under way', { tombstones: [tombstone('open'), tombstone('ended')] }],
  ['removed', 'its removal has ended', { tombstones: [tombstone('ended')] }],
  ['unregistered', 'its batch is unknown', { leaf: buildLeaf({ batch: makeId('other') }) }],
  ['unregistered', "its position is past its batch's end", { leaf: buildLeaf({ position: 1 }) }],
  ['unregistered', "its time is outside its batch's days", { leaf: buildLeaf({ occurredAt: NOON + DAY_MS }) }],
])('a leaf is %s if %s', ([status, , given]) => {
  expect(decide(given)).toBe(status);
});
