import { randomUUID } from 'node:crypto';
import { claimExport, Postgres } from '@annals/store';
import { Annals, eventually, freshDatabase, freshStores, lacks, native, times } from '@annals/testkit';
import { describe, expect, test } from 'vitest';
import { slowDownTenant } from '../slow-tenant.fixture.ts';

describe.skipIf(lacks('clickhouse', 'postgres'))('exports', () => {
  test('are claimed round-robin by tenant, even when one unbound token requests them for several tenants', async () => {
    await using cleanUp = new AsyncDisposableStack();
    const { url, sql } = await freshDatabase();
    cleanUp.defer(() => sql.end());
    const postgres = cleanUp.adopt(new Postgres({ url }), (opened) => opened.close());
    await postgres.migrate();
    // A name's letter is its tenant. Tenants a and b use bound tokens, and an unbound token filters for x and y.
    const names = new Map();
    for (const name of ['a1', 'a2', 'a3', 'b1', 'b2', 'x1', 'x2', 'y1']) {
      const [id, tenant] = [randomUUID(), name[0]];
      const [boundTo, filters] = tenant < 'x' ? [tenant, {}] : [null, { q: '\0', tenantId: tenant }];
      names.set(id, name);
      await sql`
        INSERT INTO annals.exports (id, tenant_id, requested_by, requested_at, filters, format)
        VALUES (${id}, ${boundTo}, 'admin', ${new Date(names.size)}, ${JSON.stringify(filters)}, 'csv')`;
    }

    const order = [];
    while (order.length < names.size) {
      const { id } = await claimExport(postgres, { running: [], perTenant: 2 });
      order.push(names.get(id));
      await sql`UPDATE annals.exports SET status = 'completed', started_at = ${new Date(order.length)} WHERE id = ${id}`;
    }
    expect(order.join(' ')).toBe('a1 b1 x1 y1 a2 b2 x2 a3');
  });

  test("that hang for one tenant don't hold up another tenant's export", async () => {
    await using stores = await freshStores();
    await using annals = await Annals.ready(stores.env);
    await annals.post('/v1/ingest/native', [native({ tenantId: 'loud' }), native({ tenantId: 'quiet' })]);
    await using _slow = await slowDownTenant(stores, 'loud');
    const { headers } = await annals.key({ scopes: ['audit:export'], tenantId: 'loud' });
    await Promise.all(times(20, () => annals.request('/v1/exports', { method: 'POST', headers })));
    const countLoud = async (wanted) =>
      (await annals.request('/v1/exports', { headers })).body.data.filter(({ status }) => status === wanted).length;
    await eventually(async () => expect(await countLoud('running')).toBe(2));

    expect((await annals.exported({ tenantId: 'quiet' })).lines).toHaveLength(1);
    expect([await countLoud('running'), await countLoud('queued')]).toEqual([2, 18]);
    await annals.stop();
  });
});
