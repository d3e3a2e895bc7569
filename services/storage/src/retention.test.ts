import { expect, test } from 'vitest';
import { checkTime, retentionMonths } from './retention.ts';

const reasonAt = (occurredAt, months, now) => checkTime(Date.parse(occurredAt), months, Date.parse(now))?.reason;

test('a row is kept to the end of the month in which its retention runs out', () => {
  expect(reasonAt('2024-01-31T10:00:00Z', 1, '2024-02-29T23:59:59.999Z')).toBeUndefined();
  expect(reasonAt('2024-01-31T10:00:00Z', 1, '2024-03-01T00:00:00Z')).toBe('time_out_of_range');
});

test('a time may be 24 hours ahead and no more', () => {
  expect(reasonAt('2024-01-02T00:00:00Z', 24, '2024-01-01T00:00:00Z')).toBeUndefined();
  expect(reasonAt('2024-01-02T00:00:00.001Z', 24, '2024-01-01T00:00:00Z')).toBe('time_out_of_range');
});

test('CloudEvents are kept 84 months, or longer if everything is', () => {
  expect([
    retentionMonths('cloudevents', 24),
    retentionMonths('cloudevents', 120),
    retentionMonths('audi', 24),
  ]).toEqual([84, 120, 24]);
});
