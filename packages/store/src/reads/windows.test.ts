import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { planWindows } from './windows.ts';

/** Two months with one row per millisecond, and a long gap between them. */
const MONTHS = [
  [9000, 9999, 1000],
  [0, 99, 100],
];

test('windows grow from where a list begins, and step over a gap', () => {
  expect(planWindows(MONTHS, 'desc', {}, 10)).toEqual([{ from: 9990 }, { from: 9830, to: 9990 }, { to: 9830 }]);
  expect(planWindows(MONTHS, 'asc', {}, 10)).toEqual([{ to: 10 }, { from: 10, to: 9070 }, { from: 9070 }]);
  expect(planWindows(MONTHS, 'desc', { from: 9400, to: 9500 }, 10)).toEqual([{ from: 9490 }, { to: 9490 }]);
});

test('a small log, or an empty one, is read in one window', () => {
  expect(planWindows(MONTHS, 'desc', {}, 2000)).toEqual([{}]);
  expect(planWindows([], 'asc', {}, 1)).toEqual([{}]);
});

test('for any months, each time is in one window, and the windows are few and in order', async () => {
  const time = fc.integer({ min: -1000, max: 1000 });
  const month = fc.tuple(fc.nat(100), fc.integer({ min: 1, max: 1e9 }));
  const property = fc.property(
    fc.array(month, { maxLength: 20 }),
    fc.constantFrom('asc', 'desc'),
    fc.record({ from: time, to: time }, { requiredKeys: [] }),
    (sizes, order, within) => {
      const months = sizes.map(([length, rows], at) => [at * 101 - 1000, at * 101 - 1000 + length, rows]);
      const windows = planWindows(months, order, within, 400);
      const oldestFirst = order === 'asc' ? windows : windows.toReversed();
      expect([...oldestFirst.map(({ from }) => from), undefined]).toEqual([
        undefined,
        ...oldestFirst.map(({ to }) => to),
      ]);
      expect(windows.filter(({ from, to }) => from >= to)).toEqual([]);
      expect(windows.length).toBeLessThan(10);
    },
  );
  await fc.assert(property, { seed: 7 });
});
