import { expect, test } from 'vitest';
import { hasIdAsWord, mentionsId } from './mentions.ts';

test.each([
  ['{"userId":18}', '18', true],
  ['{"userId":"18"}', '18', true],
  ['{"note":"room 18"}', '18', false],
  ['ask patient-1234 again', 'patient-1234', true],
  ['ask patient-12345 again', 'patient-1234', false],
  ['to ADA@example.org', 'ada@example.org', true],
])('whether the message %s mentions %s is %s', (text, id, expected) => {
  expect(mentionsId(text, id)).toBe(expected);
});

test('typed text has an id of any length as a whole word, in any letter case', () => {
  expect(['about EMP7.', 'about emp77'].map((text) => hasIdAsWord(text, ['emp7']))).toEqual([true, false]);
});
