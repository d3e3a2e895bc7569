import { expect, test } from 'vitest';
import { buildSchedule } from './schedule.ts';

test('a seed always gives the same schedule, and another seed gives another', () => {
  expect(buildSchedule(7, 30)).toEqual(buildSchedule(7, 30));
  expect(buildSchedule(7, 30)).not.toEqual(buildSchedule(8, 30));
});

test('all 26 kinds of fault come before any kind repeats', () => {
  const countKinds = (faults) => new Set(buildSchedule(7, faults).map(({ action, target }) => action + target)).size;

  expect(countKinds(26)).toBe(26);
  expect(countKinds(100)).toBe(26);
});
