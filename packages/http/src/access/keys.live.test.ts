import {
  Annals,
  cloudEvent,
  eventually,
  freshStores,
  lacks,
  native,
  removeFolder,
  scratchFolder,
} from '@annals/testkit';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';

describe.skipIf(lacks('clickhouse', 'postgres'))('API keys', () => {
  const cleanUp = new AsyncDisposableStack();
  let stores;
  let annals;
  let limited;
  beforeAll(async () => {
    stores = cleanUp.use(await freshStores());
    const env = { ...stores.env, ANNALS_DATA_DIR: cleanUp.adopt(await scratchFolder('keys'), removeFolder) };
    annals = cleanUp.use(await Annals.ready(env));
    limited = cleanUp.use(await Annals.ready({ ...env, ANNALS_RATE_LIMIT_PER_MINUTE: '300' }));
  });
  afterAll(() => cleanUp.disposeAsync());

  const me = (server, { headers }) => server.request('/v1/me', { headers });

  test('a key works in every process until it is revoked, is stored only as a hash, and has both changes audited', async () => {
    const key = await annals.key({ name: 'Audit', scopes: ['audit:view'], tenantId: 'north' });
    expect((await me(limited, key)).body).toEqual({
      kind: 'key',
      id: key.id,
      name: 'Audit',
      scopes: ['audit:view'],
      tenantId: 'north',
    });
    const storedKeys = await stores.sql`SELECT * FROM annals.api_keys`;
    expect((await annals.request(`/v1/keys/${key.id}`, { method: 'DELETE' })).status).toBe(204);
    await eventually(async () => expect((await me(limited, key)).status).toBe(401));

    const rows = await annals.untilEvents(2, `resourceId=${key.id}&order=asc`);
    expect(rows).toMatchObject(
      ['created', 'revoked'].map((change) => ({
        eventType: `audit.api_key.${change}.v1`,
        actorId: 'admin',
        tenantId: 'north',
      })),
    );
    expect(storedKeys).toHaveLength(1);
    expect(JSON.stringify([storedKeys, rows, annals.lines, limited.lines])).not.toContain(
      key.headers.authorization.slice(-43),
    );
  });

  test('a key stops working when it expires', async () => {
    const key = await annals.key({ scopes: ['audit:view'], expiresAt: new Date(Date.now() + 60_000) });
    expect((await me(annals, key)).status).toBe(200);
    await stores.sql`UPDATE annals.api_keys SET expires_at = now() WHERE id = ${key.id}`;
    await eventually(async () => expect((await me(annals, key)).body.detail).toBe('The key has expired'));
  });

  test.each([
    { scopes: [] },
    { scopes: ['audit:read'] },
    { expiresAt: '2020-01-01' },
    { tenantId: '' },
    { tenant: 'north' },
  ])('a request for a key with %j is refused', async (fields) => {
    const { body } = await annals.post('/v1/keys', { name: 'Odd', scopes: ['audit:view'], ...fields });
    expect(body).toMatchObject({ status: 400, detail: expect.stringContaining(Object.keys(fields)[0]) });
  });

  test("a bound key's messages get its tenant, and a batch with another tenant's message is refused whole", async () => {
    const { headers } = await annals.key({ scopes: ['audit:write', 'audit:export'], tenantId: 'own' });
    const post = (path, body) => annals.request(path, { method: 'POST', headers, body: JSON.stringify(body) });
    await annals.post('/v1/ingest/native', native({ tenantId: 'other' }));
    expect(
      (await post('/v1/ingest/native', [native({ eventId: 'refused' }), native({ tenantId: 'other' })])).status,
    ).toBe(403);
    for (const entry of [native(), native({ tenantId: 'own' })])
      expect((await post('/v1/ingest/native', entry)).status).toBe(200);
    const rows = await annals.events('resource=order');
    expect(rows.map((row) => `${row.tenantId} ${row.revisionCount}`).sort()).toEqual(['other 0', 'own 0']);

    const { lines } = await annals.download((await post('/v1/exports', { filters: { resource: 'order' } })).body.id);
    expect(lines.map((line) => JSON.parse(line).tenantId)).toEqual(['own']);
  });

  test("a key can't revise the audit event of its own action", async () => {
    const { id, headers } = await annals.key({ scopes: ['audit:admin'], tenantId: 'sly' });
    const post = (path, body) => annals.request(path, { method: 'POST', headers, body: JSON.stringify(body) });
    await post('/v1/exports', {});
    const request = `actorId=${id}&eventType=BULK_EXPORT`;
    const [row] = await annals.untilEvents(1, request);
    const forged = cloudEvent({ source: row.producer, id: row.eventId, time: row.occurredAt, tenantid: 'sly' });
    expect((await post('/v1/ingest/cloudevents', forged)).body.rejected).toMatchObject([
      { message: expect.stringContaining("Annals' own") },
    ]);
    expect(await annals.events(request)).toEqual([row]);
  });

  test('a token past the rate limit gets a 429, and other tokens are not affected', async () => {
    const [busy, idle] = [await annals.key({ scopes: ['audit:view'] }), await annals.key({ scopes: ['audit:view'] })];
    const burst = (server) => Promise.all(Array.from({ length: 301 }, () => me(server, busy)));
    const refused = (await burst(limited)).filter(({ status }) => status !== 200);
    expect(refused).toMatchObject([{ status: 429 }]);
    expect(Number(refused[0].headers.get('retry-after'))).toSatisfy((seconds) => seconds >= 1 && seconds <= 60);
    expect((await me(limited, idle)).status).toBe(200);
    expect((await burst(annals)).filter(({ status }) => status !== 200)).toEqual([]);
  });
});
