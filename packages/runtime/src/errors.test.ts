import { expect, test } from 'vitest';
import { describeFailedCall } from './errors.ts';

test('a bug in the calling code is reported with its function, and without its message', () => {
  function encodeRow(row) {
    return row.secretField.length;
  }
  const error = Promise.try(encodeRow, {}).catch((thrown) => describeFailedCall('ClickHouse', thrown));
  return expect(error).resolves.toBe(
    'A call to ClickHouse failed with a TypeError in encodeRow, which may be a bug in Annals',
  );
});

test.each([
  ['ECONNREFUSED', new TypeError('fetch failed', { cause: Object.assign(new Error(), { code: 'ECONNREFUSED' }) })],
  ['TypeError', new TypeError('terminated', { cause: new Error('other side closed') })],
  ['TimeoutError', new DOMException('too slow', 'TimeoutError')],
])("a network failure (%s) is reported as a server that can't be reached", (name, error) => {
  expect(describeFailedCall('Storage', error)).toBe(`Storage can't be reached (${name})`);
});
