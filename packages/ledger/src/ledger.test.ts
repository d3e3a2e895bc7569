import { signCheckpoint } from '@annals/tlog';
import { expect, test } from 'vitest';
import { buildChain, buildState, buildTree, KEY, OTHER_KEY } from './ledger.fixture.ts';
import { openSignedTree, TAMPERED, verifyState, WRONG_KEY } from './ledger.ts';
import { LedgerState } from './state.ts';

const CHAIN = buildChain({ kind: 'hold' }, { kind: 'hold' });

function verify({ links = CHAIN, tip = CHAIN.at(-1).hash, keys = [KEY] } = {}) {
  const state = LedgerState.authenticate(keys, links);
  const key = keys.find(({ publicKey }) => publicKey === state.publicKey);
  return verifyState({ state, key, head: { tip }, links });
}

test('an unbroken chain that ends at the head is verified', () => {
  expect(verify().state.activeHolds).toHaveLength(2);
});

test('a process with another key is told that its key is wrong', () => {
  expect(() => verify({ keys: [OTHER_KEY] })).toThrow(WRONG_KEY);
});

test('a process that lacks the key of a rotation is told that its key is wrong', () => {
  const links = buildChain({ kind: 'key', publicKey: OTHER_KEY.publicKey, writtenWith: OTHER_KEY });
  expect(() => verify({ links, tip: links.at(-1).hash })).toThrow(WRONG_KEY);
});

test.for([
  ['an entry in the middle is deleted', { links: CHAIN.toSpliced(1, 1) }],
  ['the last entry is deleted', { links: CHAIN.slice(0, -1) }],
  ['the head is moved back to an earlier entry', { tip: CHAIN[1].hash }],
])('the ledger counts as changed if %s', ([, stored]) => {
  expect(() => verify(stored)).toThrow(TAMPERED);
});

test("the head's checkpoint is accepted only if the log's key signed it", () => {
  const { checkpoint } = buildTree('abc');
  const open = (note) => openSignedTree({ state: buildState(), head: { checkpoint: note } });
  expect([open(null), open(signCheckpoint(checkpoint, KEY))]).toEqual([null, checkpoint]);
  expect(() => open(signCheckpoint(checkpoint, OTHER_KEY))).toThrow(TAMPERED);
});
