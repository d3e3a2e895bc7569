import { expect, test } from 'vitest';
import { decryptMessage, encryptMessage, listDeadLetterKeys } from './dead-letters.ts';
import { buildState, KEY, OTHER_KEY } from './ledger.fixture.ts';

const MESSAGE = { subject: 'orders.ada', body: Buffer.from('secret') };
const ENCRYPTED = encryptMessage({ key: KEY }, MESSAGE);

test('a dead letter can still be decrypted after a rotation', () => {
  const deadLetterKeys = OTHER_KEY.wrapKey(KEY.deadLetters);
  const state = buildState({ kind: 'key', publicKey: OTHER_KEY.publicKey, deadLetterKeys });
  expect(decryptMessage(listDeadLetterKeys({ state, key: OTHER_KEY }), ENCRYPTED)).toEqual(MESSAGE);
});

test("a dead letter can't be decrypted once its key is lost", () => {
  expect(decryptMessage(listDeadLetterKeys({ state: buildState(), key: OTHER_KEY }), ENCRYPTED)).toBeNull();
});
