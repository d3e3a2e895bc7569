import { expect, test } from 'vitest';
import { summarizeVerification } from './verification-summary.ts';

const checkedAt = new Date(0);
const RESULTS = {
  none: null,
  clean: { status: 'clean', findings: 0, isComplete: true, checkedAt },
  failed: { status: 'failed', findings: 0, isComplete: false, checkedAt },
  findings: { status: 'findings', findings: 3, isComplete: true, checkedAt },
};

test.each([
  ['none', true, 'pending', null],
  ['clean', true, 'clean', 0],
  ['failed', true, 'failed', null],
  ['findings', true, 'findings', 3],
  ['none', false, 'off', null],
  ['clean', false, 'off', 0],
  ['findings', false, 'findings', 3],
])('the result "%s", with verifying enabled %s, is %s with the count %s', (name, isEnabled, status, findings) => {
  expect(summarizeVerification(RESULTS[name], { isEnabled, isTenantBound: false })).toMatchObject({ status, findings });
});

test('a token that is bound to a tenant learns of findings, but not how many', () => {
  expect(summarizeVerification(RESULTS.findings, { isEnabled: true, isTenantBound: true })).toEqual({
    status: 'findings',
    findings: null,
    complete: true,
    checkedAt: checkedAt.toISOString(),
  });
});
