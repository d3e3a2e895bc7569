import { expect, test } from 'vitest';
import { parseIp } from './ip.ts';

test.each([
  ['192.0.2.1', '192.0.2.1'],
  [' 192.0.2.1:443 , 10.0.0.1', '192.0.2.1'],
  ['::FFFF:192.0.2.1', '192.0.2.1'],
  ['[::ffff:c000:201]:8080', '192.0.2.1'],
  ['2001:0DB8:0:0:0:0:0:0001', '2001:db8::1'],
  ['[2001:db8::1]', '2001:db8::1'],
  ['fe80::1%eth0', 'fe80::1'],
  ['unknown', null],
  ['192.0.2.256', null],
  ['192.0.2', null],
  [', 192.0.2.1', null],
])('the client address in %j is %s', (text, address) => {
  expect(parseIp(text)).toBe(address);
});
