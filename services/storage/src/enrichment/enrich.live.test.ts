import { mkdtempDisposableSync, renameSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  Annals,
  annalsCommand,
  audi,
  cloudEvent,
  entityAudited,
  eventually,
  freshStores,
  lacks,
  native,
  USER,
} from '@annals/testkit';
import { cityDatabase } from '@annals/testkit/geoip';
import { describe, expect, test } from 'vitest';

const ip = '198.51.100.7';
const userAgent = 'Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0';
const FIREFOX = { type: 'desktop', browser: 'Firefox', browserVersion: '140.0', os: 'Linux', osVersion: null };
const TARTU = { country: 'EE', region: 'Tartu', city: 'Tartu' };
const CUSCO = { country: 'PE', region: 'Cusco', city: 'Cusco' };

function databaseFile(bytes) {
  const folder = mkdtempDisposableSync(join(tmpdir(), 'annals-geoip-'));
  const path = join(folder.path, 'city.mmdb');
  writeFileSync(path, bytes);
  return { path, [Symbol.dispose]: folder.remove };
}

describe.skipIf(lacks('clickhouse', 'postgres'))('storage', () => {
  test('gives a row of any format its location and device, and null for an unparsable value', async () => {
    await using stores = await freshStores();
    using file = databaseFile(cityDatabase({ '198.51.100.0/24': TARTU }));
    await using annals = await Annals.ready({ ...stores.env, GEOIP_DB_PATH: file.path });
    const initiator = { type: 'USER', uuid: USER, metadata: { web: { remoteAddress: `::ffff:${ip}`, userAgent } } };
    await annals.post('/v1/ingest/cloudevents', cloudEvent({ data: { ip, userAgent } }));
    await annals.post('/v1/ingest/audi', audi({ initiator, entities: [{ id: '1' }, { id: '2' }] }));
    await annals.post('/v1/ingest/entity-audited', entityAudited({ ip }));
    await annals.post('/v1/ingest/native', [
      native({ ip: `${ip}:4000, 10.0.0.1`, userAgent }),
      native({ eventId: 'odd', ip: 'unknown', userAgent: '(\0'.repeat(5000) }),
    ]);

    const located = await annals.events('country=EE');
    expect(located.map((row) => row.geo)).toEqual(Array(5).fill(TARTU));
    expect(located.filter((row) => row.userAgent).map((row) => row.device)).toEqual(Array(4).fill(FIREFOX));
    expect(located.find((row) => !row.userAgent).device).toBeNull();
    expect(await annals.events('eventId=odd')).toMatchObject([{ geo: null, device: null }]);
  });

  test('picks up a replaced database, survives a broken one, and changes no stored row', async () => {
    await using stores = await freshStores();
    using file = databaseFile(cityDatabase({ '198.51.100.0/24': TARTU }));
    await using annals = await Annals.ready({ ...stores.env, GEOIP_DB_PATH: file.path });
    const store = async (eventId) => {
      await annals.post('/v1/ingest/native', native({ eventId, ip }));
      return (await annals.events(`eventId=${eventId}`)).map(({ geo, revisionCount }) => ({ ...geo, revisionCount }));
    };
    const untilWarned = (warnings) =>
      eventually(async () => expect((await annals.request('/readyz')).body).toMatchObject({ warnings }));
    const next = cityDatabase({ '198.51.100.0/24': CUSCO });
    await store('first');

    writeFileSync(file.path, next.subarray(0, 100));
    await untilWarned([expect.stringMatching(/^GEOIP_DB_PATH .* still in use/)]);
    expect(await store('second')).toMatchObject([TARTU]);

    writeFileSync(`${file.path}.new`, next);
    renameSync(`${file.path}.new`, file.path);
    await untilWarned([]);
    expect(await store('third')).toMatchObject([CUSCO]);
    expect(await store('first')).toEqual([{ ...TARTU, revisionCount: 0 }]);
  });

  test("doesn't start on a database without cities, and doctor reports the same cause", async () => {
    await using stores = await freshStores();
    using file = databaseFile(cityDatabase({}, { type: 'GeoLite2-ASN' }));
    const env = { ...stores.env, GEOIP_DB_PATH: file.path, ANNALS_PORT: '0', ANNALS_ADMIN_TOKEN: 'a-token' };
    const cause = 'GEOIP_DB_PATH must name a City database, and this is "GeoLite2-ASN"';

    expect(await annalsCommand(['serve'], env)).toMatchObject({ code: 2, stderr: `annals: ${cause}\n` });
    expect(await annalsCommand(['doctor'], env)).toMatchObject({ code: 1, stdout: expect.stringContaining(cause) });
  });
});
