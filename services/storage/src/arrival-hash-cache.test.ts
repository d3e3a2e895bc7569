import { hashArrival } from '@annals/tlog';
import { expect, test } from 'vitest';
import { hashArrivalCached } from './arrival-hash-cache.ts';

test('an arrival never gets the cached hash of an arrival that differs in any field', () => {
  const first = { format: 'native', channel: 'http', address: null, geo: null, device: { browser: 'Firefox' } };
  const others = [
    {},
    { format: 'audi' },
    { channel: 'sqs' },
    { address: 'a' },
    { geo: { country: 'SE' } },
    { device: null },
  ];
  const arrivals = others.flatMap((other) => [first, { ...first, ...other }]);

  expect(arrivals.map(hashArrivalCached)).toEqual(arrivals.map(hashArrival));
});
