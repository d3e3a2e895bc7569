import { expect, test } from 'vitest';
import { getFileState } from './file-state.ts';

const [PAST, NOW, FUTURE] = ['2026-01-01T00:00:00Z', '2026-01-02T00:00:00Z', '2026-01-03T00:00:00Z'];

test.each([
  ['completed', false, FUTURE, 'kept'],
  ['completed', false, PAST, 'expired'],
  ['completed', true, PAST, 'erased'],
  ['completed', true, FUTURE, 'erased'],
  ['failed', false, PAST, 'none'],
  ['queued', false, null, 'none'],
])('the file of a %s export, with erased %s and expiry %s, is %s', (status, erased, expiresAt, state) => {
  expect(getFileState({ status, erased, expiresAt }, Date.parse(NOW))).toBe(state);
});
