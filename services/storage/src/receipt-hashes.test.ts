import { hashArrival } from '@annals/tlog';
import { expect, test } from 'vitest';
import { cachedReceiptHash } from './receipt-hashes.ts';

test('a receipt gets its own hash after one that differs in any part', () => {
  const first = { format: 'native', channel: 'http', address: null, geo: null, device: { browser: 'Firefox' } };
  const others = [
    {},
    { format: 'audi' },
    { channel: 'sqs' },
    { address: 'a' },
    { geo: { country: 'SE' } },
    { device: null },
  ];
  const receipts = others.flatMap((other) => [first, { ...first, ...other }]);

  expect(receipts.map(cachedReceiptHash)).toEqual(receipts.map(hashArrival));
});
