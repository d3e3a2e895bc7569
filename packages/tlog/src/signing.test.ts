import { expect, test } from 'vitest';
import { attest, openAttestation } from './attestation.ts';
import { openCheckpoint, signCheckpoint } from './checkpoint.ts';
import { LedgerKey } from './key.ts';
import { isVerifierKey, signNote, verifierKey } from './note.ts';

const [KEY, OTHER_KEY] = ['1', '2'].map((digit) => new LedgerKey(digit.repeat(64)));
const TREE = { origin: 'annals/one', size: 7, root: 'ab'.repeat(32) };
const KEYS = [verifierKey(TREE.origin, KEY.publicKey)];
const NOTE = signCheckpoint(TREE, KEY);

test("a checkpoint verifies with its log's key, with or without a witness's cosignature", () => {
  const cosignature = signNote(NOTE.split('\n\n')[0].concat('\n'), 'witness', OTHER_KEY).split('\n\n')[1];
  expect([openCheckpoint(NOTE, KEYS), openCheckpoint(NOTE.replace('\n\n', `\n\n${cosignature}`), KEYS)]).toEqual([
    TREE,
    TREE,
  ]);
});

test.for([
  [NOTE.replace('\n7\n', '\n8\n'), /doesn't match its text/],
  [signCheckpoint(TREE, OTHER_KEY), /not a key of this log/],
  [signNote('annals/two\n7\n'.concat(NOTE.split('\n')[2], '\n'), TREE.origin, KEY), /another log's key/],
  [NOTE.split('\n\n')[0], /not a signed note/],
  [attest('export manifest', {}, TREE.origin, KEY).signature, /not a checkpoint/],
])('%j is refused as a checkpoint', ([note, message]) => {
  expect(() => openCheckpoint(note, KEYS)).toThrow(message);
});

test('a signed document still verifies with its keys reordered, but not after any other change', () => {
  const signed = attest('export manifest', { at: new Date(0), filters: { a: 1, b: 'é' } }, TREE.origin, KEY);
  const saved = { filters: { b: 'é', a: 1 }, signature: signed.signature, at: '1970-01-01T00:00:00.000Z' };
  expect(openAttestation(saved, KEYS)).toBe('export manifest');
  for (const change of [{ more: null }, { filters: { a: 1 } }])
    expect(() => openAttestation({ ...saved, ...change }, KEYS)).toThrow(/changed since/);
});

test('a verifier key with a wrong or missing character is rejected', () => {
  expect([KEYS[0], KEYS[0].replace('one', 'ono'), KEYS[0].slice(0, -1)].map(isVerifierKey)).toEqual([
    true,
    false,
    false,
  ]);
});

test('a key accepts only its own MACs, and unwraps only the keys that it wrapped', () => {
  const [text, mac, wrapped] = ['text', KEY.mac('text'), KEY.wrapKey(Buffer.from('secret'))];
  expect([KEY.hasValidMac({ text, mac }), String(KEY.unwrapKey(wrapped))]).toEqual([true, 'secret']);
  expect([
    OTHER_KEY.hasValidMac({ text, mac }),
    KEY.hasValidMac({ text: 'other', mac }),
    KEY.hasValidMac({ text, mac: '' }),
  ]).not.toContain(true);
  expect([OTHER_KEY.unwrapKey(wrapped), KEY.unwrapKey('')]).toEqual([null, null]);
});
