import { expect, test } from 'vitest';
import { isExpired, keepsAllOf, monthOf, retentionMonths } from './retention.ts';

const expiredAt = (occurredAt, months, now) => isExpired(Date.parse(occurredAt), months, monthOf(Date.parse(now)));
const policy = (months, ...rules) => ({ months, rules });
const ROW = { tenantId: 'north', eventType: 'keys.deleted' };

test('a row is kept to the end of the month in which its retention runs out', () => {
  expect(expiredAt('2024-01-31T10:00:00Z', 1, '2024-02-29T23:59:59.999Z')).toBe(false);
  expect(expiredAt('2024-01-31T10:00:00Z', 1, '2024-03-01T00:00:00Z')).toBe(true);
});

test('CloudEvents are kept 84 months, or longer if everything is', () => {
  expect([
    retentionMonths([policy(24)], 'cloudevents', ROW),
    retentionMonths([policy(24, { months: 3 })], 'cloudevents', ROW),
    retentionMonths([policy(120)], 'cloudevents', ROW),
    retentionMonths([policy(24)], 'audi', ROW),
  ]).toEqual([84, 84, 120, 24]);
});

test('the first rule that matches and states months decides, and the longest policy', () => {
  const rules = [
    { tenantId: 'north', erasable: false },
    { tenantId: 'north', eventType: 'keys.*', months: 3 },
    { tenantId: 'north', months: 120 },
  ];
  const monthsOf = (row, ...more) => retentionMonths([policy(24, ...rules), ...more], 'native', { ...ROW, ...row });
  expect([
    monthsOf({}),
    monthsOf({ eventType: 'keys' }),
    monthsOf({ tenantId: null }),
    monthsOf({}, policy(6)),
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
])('that a policy keeps all that another does is %s for %j beside %j', ([keeps, one, other]) => {
  expect(keepsAllOf(one, other)).toBe(keeps);
});
