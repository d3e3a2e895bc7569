import { expect, test } from 'vitest';
import { describeVerification } from './verification.ts';

test.each([
  ['clean', true, 'good'],
  ['clean', false, 'plain'],
  ['findings', false, 'bad'],
  ['failed', true, 'warn'],
  ['pending', true, 'warn'],
  ['off', true, 'warn'],
])('only a current, clean result is green: status %s with isCurrent %s has the tone %s', (status, isCurrent, tone) => {
  expect(describeVerification({ status, findings: null, complete: true }, isCurrent).tone).toBe(tone);
});

test.each([
  [1, true, 'found 1 problem.'],
  [2, false, 'found at least 2 problems.'],
  [null, true, 'found that the log has been changed.'],
])('with findings %s and complete %s, the headline says "%s"', (findings, complete, words) => {
  expect(describeVerification({ status: 'findings', findings, complete }, true).headline).toContain(words);
});
