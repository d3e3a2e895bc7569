import { expect, test } from 'vitest';
import { figure, formatReport, percentile, ratio } from './report.ts';
import { alternate } from './rounds.ts';

test("a ratio is the median of the rounds' ratios, and not the ratio of the medians", () => {
  expect(ratio('Ratio', [10, 20, 90], [100, 10, 30])).toEqual({ label: 'Ratio', figures: '2 (0.1 to 3)' });
});

test.each([
  [[512], true],
  [[1, 2, 900], true],
  [[513], false],
  [[], false],
])('whether the median of %j is within a bound of 512 is %s', (values, expected) => {
  expect(figure('Figure', values, { atMost: 512 }).isWithinBound).toBe(expected);
});

test('a report gives a verdict only on the lines that have a bound', () => {
  const lines = [figure('Rate', [9]), figure('Peak', [513], { atMost: 512 }), figure('Lost', [0], { atMost: 0 })];

  expect(formatReport({ title: 'Title', lines }).split('\n')).toEqual([
    'Title',
    '  Rate   9',
    '  Peak   513, must be 512 or less: EXCEEDED',
    '  Lost   0, must be 0 or less: ok',
  ]);
});

test('a p99 is exceeded by one value in a hundred', () => {
  const values = Array.from({ length: 200 }, (_, at) => 200 - at);
  expect(percentile(values, 0.99)).toBe(198);
});

test('neither side always goes first', async () => {
  let sequence = 0;
  const take = async () => sequence++;
  expect(await alternate('Order', { one: take, other: take })).toEqual({
    one: [0, 3, 4, 7, 8],
    other: [1, 2, 5, 6, 9],
  });
});
