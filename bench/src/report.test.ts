import { expect, test } from 'vitest';
import { figure, percentile, ratio } from './report.ts';
import { alternate } from './rounds.ts';

test('a ratio is the median of those of the rounds, and not that of the medians', () => {
  expect(ratio('Ratio', [10, 20, 90], [100, 10, 30], { atLeast: 2 })).toEqual({
    label: 'Ratio',
    figures: '2 (0.1 to 3), wanted 2 or more',
    met: true,
  });
});

test.each([
  [[0.249], { atLeast: 0.25 }],
  [[513], { atMost: 512 }],
  [[], { atMost: 512 }],
  [[], { atLeast: 0 }],
])('%j misses %j', (values, reach) => {
  expect(figure('Figure', values, reach).met).toBe(false);
});

test('a p99 is exceeded by one value in a hundred', () => {
  const values = Array.from({ length: 200 }, (_, at) => 200 - at);
  expect(percentile(values, 0.99)).toBe(198);
});

test('neither side always goes first', async () => {
  let turn = 0;
  const take = async () => turn++;
  expect(await alternate('Turns', { one: take, other: take })).toEqual({
    one: [0, 3, 4, 7, 8],
    other: [1, 2, 5, 6, 9],
  });
});
