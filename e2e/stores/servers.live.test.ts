// Tests store servers that are too old or that change while Annals runs, and URLs that lead to more than one server.
import { ClickHouse, Postgres } from '@annals/store';
import {
  annalsCommand,
  balancer,
  eventually,
  freshStores,
  lacks,
  startClickHouse,
  startZooKeeper,
  times,
} from '@annals/testkit';
import { describe, expect, test } from 'vitest';
import { event, eventIds, freshLog, store } from '../ledger/log.fixture.ts';

const runQuery = async (server, query) => (await fetch(server, { method: 'POST', body: query })).text();

describe.skipIf(lacks('clickhouse', 'postgres')).concurrent('ClickHouse', () => {
  test.for(['empty', 'migrated'])(
    'counts as being in an outage while a different, %s server answers at its URL',
    async (state) => {
      await using log = await freshLog();
      await using other = await startClickHouse();
      const { origin, pathname } = new URL(log.env.ANNALS_CLICKHOUSE_URL);
      const atOther = { ANNALS_CLICKHOUSE_URL: other.address + pathname };
      if (state === 'migrated') expect((await log.command(['migrate'], atOther)).code).toBe(0);
      let targets = [origin];
      let requestCount = 0;
      using link = await balancer(() => targets[requestCount++ % targets.length]);
      const annals = await log.serve({ ANNALS_CLICKHOUSE_URL: link.address + pathname });
      await store(annals, [event('before')]);

      targets = [origin, origin, origin, origin, other.address];
      const sent = times(20, (at) => `e${at}`);
      const acked = ['before'];
      for (const id of sent) if ((await annals.post('/v1/ingest/native', event(id))).status === 200) acked.push(id);
      expect(acked.length).toBeLessThan(21);
      for (const _ of sent) {
        const { status, body } = await annals.request('/v1/events?channel=http');
        if (status === 200) expect(body.data.map(({ eventId }) => eventId)).toEqual(expect.arrayContaining(acked));
        else expect(status).toBe(503);
      }
      targets = [other.address];
      await annals.untilUnready(/Another ClickHouse server answered/);

      targets = [origin];
      await eventually(() =>
        store(
          annals,
          sent.map((id) => event(id)),
        ),
      );
      expect(await eventIds(annals)).toHaveLength(21);
      expect(
        await runQuery(
          other.address,
          `SELECT sum(total_rows) + 0 > 0 FROM system.tables WHERE name IN ('audit_events', 'leaves', 'tree_heads')`,
        ),
      ).not.toBe('1\n');
      expect(await log.command(['serve'], { ...atOther, ANNALS_PORT: '0' })).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('must lead to one server'),
      });
    },
  );

  test('is refused if it has made a table replicated', async () => {
    await using keeper = await startZooKeeper();
    const [host, port] = keeper.address.split(':');
    await using server = await startClickHouse({
      extraXml: `<zookeeper><node><host>${host}</host><port>${port}</port></node></zookeeper>`,
    });
    await using stores = await freshStores();
    // ClickHouse Cloud changes the engine that it is asked for in this way.
    using link = await balancer(
      () => server.address,
      (query) => query.replace('ReplacingMergeTree', "ReplicatedReplacingMergeTree('/copied', 'r')"),
    );
    expect(await annalsCommand(['migrate'], { ...stores.env, ANNALS_CLICKHOUSE_URL: link.address })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('replicates the database annals by itself (engine ReplicatedReplacingMergeTree)'),
    });
  });

  // The build that the tests use can't make these databases, so the link puts the engine's name into its answer.
  test.for(['Replicated', 'Shared'])('is refused with a %s database', async (engine) => {
    await using stores = await freshStores();
    const { origin, pathname } = new URL(stores.env.ANNALS_CLICKHOUSE_URL);
    using link = await balancer(
      () => origin,
      (query) => query.replace('any(engine)', `any('${engine}')`),
    );
    await runQuery(origin, `CREATE DATABASE ${pathname.slice(1)}`);
    expect(
      await annalsCommand(['migrate'], { ...stores.env, ANNALS_CLICKHOUSE_URL: link.address + pathname }),
    ).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`(engine ${engine})`),
    });
  });

  test.for([
    ['25.12.4.1', 2],
    ['26.1.3.52', 2],
    ['26.3.1.1', 0],
    ['27.1.1.1', 0],
  ])('of version %s makes `annals migrate` exit with %i', async ([version, code]) => {
    await using stores = await freshStores();
    const { origin, pathname } = new URL(stores.env.ANNALS_CLICKHOUSE_URL);
    using link = await balancer(
      () => origin,
      (query) => query.replace('version()', `'${version}'`),
    );
    expect(
      await annalsCommand(['migrate'], { ...stores.env, ANNALS_CLICKHOUSE_URL: link.address + pathname }),
    ).toMatchObject({
      code,
      stderr: code === 0 ? '' : `annals: ClickHouse has version ${version}, and Annals needs 26.3 or later\n`,
    });
  });

  test('keeps a block that is sent twice, even in a table that deduplicates blocks', async () => {
    await using stores = await freshStores();
    await using cleanUp = new AsyncDisposableStack();
    const clickhouse = cleanUp.adopt(new ClickHouse({ url: stores.env.ANNALS_CLICKHOUSE_URL }), (one) => one.close());
    await clickhouse.migrate();
    await stores.clickhouse(
      'CREATE TABLE t (n Int8) ENGINE = MergeTree ORDER BY n SETTINGS non_replicated_deduplication_window = 9',
    );
    for (const _ of [1, 2])
      await clickhouse.insert(`INSERT INTO ${clickhouse.database}.t FORMAT CSV`, [Buffer.from('1')]);
    expect(await stores.clickhouse('SELECT n FROM t')).toHaveLength(2);
  });
});

describe.skipIf(lacks('clickhouse', 'postgres')).concurrent('Postgres', () => {
  test('is refused before version 14', async () => {
    await using stores = await freshStores();
    const name = new URL(stores.env.ANNALS_POSTGRES_URL).pathname.slice(1);
    // The real server answers, with this function in the place of its own.
    await stores.sql.unsafe(`CREATE FUNCTION public.current_setting(text) RETURNS text AS $$ SELECT '130022' $$ LANGUAGE sql;
      ALTER DATABASE ${name} SET search_path = public, pg_catalog`);
    expect(await annalsCommand(['migrate'], stores.env)).toMatchObject({
      code: 2,
      stderr: 'annals: Postgres has version 13, and Annals needs 14 or later\n',
    });
  });

  test('gets new connections after it has answered that it is read-only', async () => {
    await using stores = await freshStores();
    await using cleanUp = new AsyncDisposableStack();
    const postgres = cleanUp.adopt(new Postgres({ url: stores.env.ANNALS_POSTGRES_URL }), (one) => one.close());
    const write = () => postgres.transaction((sql) => sql`UPDATE annals.ledger SET sweep = NULL`);
    // These connections stay read-only, like connections to a demoted primary. New connections can write.
    await Promise.all(times(6, () => postgres.transaction((sql) => sql`SET default_transaction_read_only = on`)));
    await expect(write()).rejects.toThrow('is read-only');
    await expect(Promise.all(times(6, write))).resolves.toHaveLength(6);
  });
});
