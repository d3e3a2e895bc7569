import { expect, test } from 'vitest';
import { authenticateBatch, buildBatch } from './batch.ts';
import { buildChain, buildLeaf, KEY, makeId, OTHER_KEY } from './ledger.fixture.ts';
import { prepareForSealing } from './sealer.ts';
import { LedgerState } from './state.ts';

const CHAIN = buildChain({ kind: 'hold' }, { kind: 'hold', writtenWith: OTHER_KEY });
const prepare = (stored) => prepareForSealing(stored, { state: LedgerState.authenticate([KEY], CHAIN), key: KEY });
const storeBatch = (state, key = KEY) => ({
  ...authenticateBatch(buildBatch(makeId('batch'), [buildLeaf()], state), key),
  state,
});

test('a batch that is done is sealed as it is', () => {
  expect(prepare(storeBatch('done'))).toEqual(storeBatch('done'));
});

test('a batch that is still pending is sealed as abandoned', () => {
  expect(prepare(storeBatch('pending'))).toEqual(storeBatch('abandoned'));
});

test.for([
  ["another key's HMAC", storeBatch('done', OTHER_KEY)],
  ['changed text', { ...storeBatch('pending'), text: storeBatch('done').text }],
  ['another id', { ...storeBatch('done'), id: makeId('other') }],
  ['text that is not JSON', { ...storeBatch('done'), text: '{' }],
])('a batch with %s is refused', ([, stored]) => {
  expect(prepare(stored)).toBeNull();
});

test('a control entry is sealed only if it is in the authenticated chain', () => {
  expect(CHAIN.map(({ stored }) => prepare(stored))).toEqual([CHAIN[0].stored, CHAIN[1].stored, null]);
});
