import { expect, test } from 'vitest';
import { describeLag, describeTotalLag } from './lag.ts';

test.each([
  [{ nats: 0, kafka: 1200 }, '1,200'],
  [{ nats: 0, http: null }, '0'],
  [{ nats: null }, 'Unknown'],
  [{ nats: null, kafka: 0 }, 'Unknown'],
  [{ nats: null, kafka: 7 }, 'At least 7'],
])('the lags %j add up to %s', (lags, total) => {
  expect(describeTotalLag(Object.entries(lags).map(([channel, lag]) => ({ channel, lag })))).toBe(total);
});

test("a lag that can't be measured is shown as Unknown, and a source without a bus as a dash", () => {
  expect(['nats', 'http'].map((channel) => describeLag({ channel, lag: null }))).toEqual(['Unknown', '—']);
});
