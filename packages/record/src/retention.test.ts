import { expect, test } from 'vitest';
import { computeRetentionMonths, isAtLeastAsProtective, isExpired, toMonthNumber } from './retention.ts';

const isExpiredAt = (occurredAt, months, now) =>
  isExpired(Date.parse(occurredAt), months, toMonthNumber(Date.parse(now)));
const policy = (months, ...rules) => ({ months, cloudEventsMonths: months, rules });
const defaultPolicy = (...rules) => ({ months: 24, cloudEventsMonths: 84, rules });
const format1Policy = (months, ...rules) => ({ months, rules });
const ROW = { format: 'native', tenantId: 'north', eventType: 'keys.deleted', metadata: null, isOwn: false };
const CLOUDEVENT = {
  ...ROW,
  format: 'cloudevents',
  eventType: 'USER_CREATED',
  metadata: '{"type":"iam.user.created.v1"}',
};

test('a row is kept to the end of the month in which its retention runs out', () => {
  expect(isExpiredAt('2024-01-31T10:00:00Z', 1, '2024-02-29T23:59:59.999Z')).toBe(false);
  expect(isExpiredAt('2024-01-31T10:00:00Z', 1, '2024-03-01T00:00:00Z')).toBe(true);
});

test.for([
  ['by default', defaultPolicy(), 84],
  ['under a policy that sets its own period', policy(12), 12],
  ['under a rule for its tenant', defaultPolicy({ tenantId: 'north', months: 3 }), 3],
  [
    "under a rule for its publisher's type",
    defaultPolicy({ eventType: 'iam.*', months: 3 }, { eventType: 'USER_*', months: 9 }),
    3,
  ],
  ['under a short policy of format 1', format1Policy(12, { months: 3 }), 84],
  [
    'under rules of format 1',
    format1Policy(24, { eventType: 'iam.*', months: 3 }, { eventType: 'USER_*', months: 120 }),
    120,
  ],
])('a CloudEvent gets the right retention %s', ([, currentPolicy, months]) => {
  expect(computeRetentionMonths([currentPolicy], CLOUDEVENT)).toBe(months);
  expect(computeRetentionMonths([currentPolicy], { ...CLOUDEVENT, isOwn: true })).toBe(Math.max(months, 84));
});

test('the first matching rule that sets months applies, and the longest of several policies wins', () => {
  const rules = [
    { tenantId: 'north', erasable: false },
    { tenantId: 'north', eventType: 'keys.*', months: 3 },
    { tenantId: 'north', months: 120 },
  ];
  const resolveMonths = (row, ...otherPolicies) =>
    computeRetentionMonths([policy(24, ...rules), ...otherPolicies], { ...ROW, ...row });
  expect([
    resolveMonths({}),
    resolveMonths({ eventType: 'keys' }),
    resolveMonths({ tenantId: null }),
    resolveMonths({}, policy(6)),
  ]).toEqual([3, 120, 24, 6]);
});

test.for([
  [true, policy(24), policy(24)],
  [false, policy(23), policy(24)],
  [true, policy(24, { tenantId: 'north', months: 60 }), policy(24)],
  [false, policy(24), policy(24, { tenantId: 'north', months: 60 })],
  [false, policy(600, { tenantId: 'north', eventType: 'a.*', months: 1 }), policy(24)],
  [false, policy(24, { eventType: 'a.', months: 60 }), policy(24, { eventType: 'a.*', months: 60 })],
  [true, policy(24, { eventType: 'a.*', months: 60 }), policy(24, { eventType: 'a.b*', months: 60 })],
  [
    false,
    policy(24, { tenantId: 'north', months: 30 }, { eventType: 'a', months: 60 }),
    policy(24, { eventType: 'a', months: 60 }),
  ],
  [false, policy(24), policy(24, { eventType: 'invoice.*', erasable: false })],
  [false, policy(24, { eventType: 'AUDIT_LOG_READ', erasable: true }), policy(24)],
  [true, defaultPolicy(), format1Policy(24)],
  [true, format1Policy(24), defaultPolicy()],
  [false, policy(24), format1Policy(24)],
  [false, defaultPolicy({ eventType: 'page.*', months: 3 }), format1Policy(24, { eventType: 'page.*', months: 3 })],
  // A row of type USER_CREATED also has the publisher's type iam.user.created, so the order of these rules matters.
  [
    false,
    policy(24, { eventType: 'iam.*', months: 30 }, { eventType: 'USER_*', months: 60 }),
    policy(24, { eventType: 'USER_*', months: 60 }, { eventType: 'iam.*', months: 30 }),
  ],
])('it is %s that the policy %j is at least as protective as %j', ([expected, candidate, other]) => {
  expect(isAtLeastAsProtective(candidate, other)).toBe(expected);
});
