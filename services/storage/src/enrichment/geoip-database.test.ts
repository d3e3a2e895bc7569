import { mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { cityDatabase } from '@annals/testkit/geoip';
import { expect, test } from 'vitest';
import { GeoIpDatabase } from './geoip-database.ts';

const PORTO = { country: 'PT', region: 'Porto', city: 'Póvoa de Varzim' };

async function open(bytes) {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'annals-geoip-'));
  if (bytes) writeFileSync(join(folder.path, 'city.mmdb'), bytes);
  return await GeoIpDatabase.open(join(folder.path, 'city.mmdb'));
}

test('an address gets the location of its network, as far as the database knows it', async () => {
  const database = await open(
    cityDatabase({
      '198.51.100.0/24': PORTO,
      '203.0.113.0/25': { country: 'BT' },
      '192.0.2.0/24': {},
      '2001:db8::/32': PORTO,
    }),
  );

  expect(database.lookUp('198.51.100.7')).toEqual(PORTO);
  expect(database.lookUp('2001:db8::1')).toEqual(PORTO);
  expect(database.lookUp('203.0.113.127')).toEqual({ country: 'BT', region: null, city: null });
  for (const ip of ['203.0.113.128', '192.0.2.1', '10.0.0.1', '::1', '198.51.100', '198.51.100.999', 'unknown']) {
    expect(database.lookUp(ip), ip).toBeNull();
  }
});

test('an IPv4-only database gives no location for an IPv6 address that begins with the same bits', async () => {
  const database = await open(cityDatabase({ '32.1.13.0/24': PORTO }, { ipVersion: 4 }));

  expect(database.lookUp('32.1.13.184')).toEqual(PORTO);
  expect(database.lookUp('2001:db8::1')).toBeNull();
});

test('a damaged record gives no location', async () => {
  const bytes = cityDatabase({ '198.51.100.0/24': PORTO });
  const offset = bytes.indexOf('country');

  expect((await open(bytes.fill(0, offset - 2, offset + 12))).lookUp('198.51.100.7')).toBeNull();
});

test.each([
  ['missing', null, /can be read \(ENOENT\)/],
  ['empty', Buffer.alloc(0), /a whole \.mmdb file/],
  ['still compressed', gzipSync(cityDatabase({})), /out of its archive/],
  ['cut short', cityDatabase({ '198.51.100.0/24': PORTO }).subarray(0, -40), /a whole \.mmdb file/],
  ['a CSV', 'network,geoname_id\n', /a whole \.mmdb file/],
  [
    'a Country database',
    cityDatabase({}, { type: 'GeoLite2-Country' }),
    /a City database, and this is "GeoLite2-Country"/,
  ],
])('a file that is %s is refused', async (_, bytes, cause) => {
  await expect(open(bytes)).rejects.toThrow(cause);
});
