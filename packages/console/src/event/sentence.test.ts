import { expect, test } from 'vitest';
import { buildSentence } from './sentence.ts';

const describeRow = (fields, isCollapsed) =>
  Object.values(
    buildSentence({ actorId: 'ada', resource: null, resourceId: '7', entityCount: 500, ...fields }, isCollapsed),
  )
    .filter(Boolean)
    .join(' ');

test.each([
  [{ eventType: 'PATIENT_RECORD_READ', resource: 'patient_record' }, 'ada read patient record 7'],
  [{ eventType: 'courses.updated', resource: 'courses', subject: 'Algebra' }, 'ada updated course Algebra'],
  [{ eventType: 'iam.user.passwordChanged.v2', resource: 'user' }, 'ada changed password of user 7'],
  [{ eventType: 'book.checked_out', resource: 'book' }, 'ada checked out book 7'],
  [{ eventType: 'user.signed_in', resource: 'user', resourceId: 'ada' }, 'ada signed in'],
  [{ eventType: 'user.login', resource: 'user' }, 'ada triggered user.login on user 7'],
  [{ eventType: 'project.member.deleted', resource: 'project' }, 'ada deleted member of project 7'],
  [{ eventType: 'user.deletion.cancelled', resource: 'user' }, 'ada cancelled deletion of user 7'],
  [{ eventType: 'auth.session.revoked', resource: 'user' }, 'ada revoked auth session of user 7'],
  [
    { eventType: 'patient.read.denied', resource: 'patient', outcome: 'failure' },
    'ada triggered patient.read.denied on patient 7',
  ],
  [{ eventType: 'order.not_approved', resource: 'order' }, 'ada triggered order.not_approved on order 7'],
  [{ eventType: 'chart.viewed', resource: 'chart', action: 'read', outcome: 'failure' }, 'ada failed to read chart 7'],
  [
    { eventType: 'chart.sent', resource: 'chart', action: 'other', outcome: 'failure' },
    'ada failed at chart.sent on chart 7',
  ],
  [
    { eventType: 'medication_error.disclosed', resource: 'medication_error', outcome: 'success' },
    'ada disclosed medication error 7',
  ],
  [
    { eventType: 'chart.viewed', resource: 'chart', outcome: 'success', payload: { result: 'error' } },
    'ada viewed chart 7',
  ],
  [{ eventType: 'loan.rejected', resource: 'loan', outcome: 'failure' }, 'ada triggered loan.rejected on loan 7'],
  [
    { eventType: 'loan.rejected', resource: 'loan', outcome: 'failure', statusCode: 403 },
    'ada failed at loan.rejected on loan 7',
  ],
  [{ eventType: 'ping', resourceId: null }, 'ada triggered ping'],
  [{ eventType: 'http.post', method: 'POST', path: '/orders' }, 'ada sent POST /orders'],
  [{ eventType: 'order.paid', resource: 'order', actorId: null }, 'Someone paid order 7'],
  [{ eventType: 'order.paid', resource: 'order', actorId: null, actorType: 'system' }, 'System paid order 7'],
  [{ eventType: 'AUDIT_LOG_READ', channel: 'annals', payload: { actorName: 'SIEM' } }, 'SIEM read the audit log'],
  [{ eventType: 'order.paid', resource: 'order', payload: { actorName: 'The boss' } }, 'ada paid order 7'],
])('%j is described as "%s"', (fields, sentence) => {
  expect(describeRow(fields)).toBe(sentence);
});

test('a bulk event counts its entities', () => {
  expect(describeRow({ eventType: 'keys.deleted', resource: 'key' }, true)).toBe('ada deleted 500 keys');
  expect(describeRow({ eventType: 'ARCHIVED' }, true)).toBe('ada archived 500 entities');
});
