import { expect, test } from 'vitest';
import { deriveOutcome } from './outcome.ts';

test.each([
  ['medication_error.disclosed', 200, null, 'success'],
  ['login.failed', 302, { success: false }, 'success'],
  ['chart.viewed', 403, { success: true }, 'failure'],
  ['login.failed', null, { success: true }, 'success'],
  ['chart.viewed', null, { success: false, outcome: 'success' }, 'failure'],
  ['chart.viewed', null, { outcome: 'ACCESS_DENIED' }, 'failure'],
  ['session.start', null, { outcome: { result: 'SUCCESS' } }, 'success'],
  ['job.ran', null, { result: 'ok' }, 'success'],
  ['login.failed', null, { outcome: 'pending' }, 'failure'],
  ['job.ran', null, { Success: false }, 'failure'],
  ['job.ran', null, { success: 0 }, 'failure'],
  ['job.ran', null, { outcome: false }, 'failure'],
  ['job.ran', null, { outcome: 0 }, null],
  ['file.uploaded', null, { outcome: 'blocked' }, 'failure'],
  ['job.ran', null, { outcome: 'timeout' }, 'failure'],
  ['lab_result.viewed', null, { result: 'fail' }, null],
  ['job.completed_without_error', null, null, null],
  ['login.blocked', null, null, 'failure'],
  ['user.blocked', null, null, null],
  ['test.reported', null, { result: false }, null],
  ['test.reported', null, { nested: { success: false }, result: 'The first attempt at this test failed' }, null],
  ['user.login.failed.v2', null, null, 'failure'],
  ['UserLoginSucceeded', null, null, 'success'],
  ['access.not_granted', null, null, 'failure'],
  ['payment.declined', null, null, 'failure'],
  ['invitation.declined', null, null, null],
  ['medication_error.disclosed', null, null, null],
  ['failed_job.retried', null, null, null],
  ['appointment.no_show.reported', null, null, null],
])('%s with the status %s and the payload %j has the outcome %s', (eventType, statusCode, payload, outcome) => {
  expect(deriveOutcome({ eventType, statusCode, payload: payload && JSON.stringify(payload) })).toBe(outcome);
});
