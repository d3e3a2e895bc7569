import { Annals, annalsCommand, FaultyLink, freshStores, lacks, native, times } from '@annals/testkit';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { example } from './manual/pages.fixture.ts';

test.each([
  [[], { ANNALS_PORT: 'eighty' }, 'ANNALS_PORT'],
  [[], { ANNALS_DATA_DIR: import.meta.filename }, 'ANNALS_DATA_DIR'],
  [['ingestor-nats'], {}, 'ANNALS_NATS_URL'],
  [['ingestor-kafka'], { ANNALS_KAFKA_BROKERS: '127.0.0.1:1' }, 'ANNALS_STORAGE_URL'],
])('serve %j with %j exits with a one-line message that names %s', async (roles, env, name) => {
  const { code, stderr } = await annalsCommand(['serve', ...roles], env);
  expect(code).toBe(2);
  expect(stderr).toMatch(new RegExp(`^annals: ${name} .*\n$`));
});

describe.skipIf(lacks('clickhouse', 'postgres'))('migrations', () => {
  test('can be run by many processes at once', async () => {
    await using stores = await freshStores();
    const results = await Promise.all(times(5, () => annalsCommand(['migrate'], stores.env)));
    expect(results.map(({ code, stderr }) => [code, stderr])).toEqual(times(5, () => [0, '']));
    expect(results.filter(({ stdout }) => stdout.includes('Postgres: applied'))).toHaveLength(1);
  });

  test('wait for a store that is down at the start', async () => {
    await using stores = await freshStores();
    await using link = await FaultyLink.to(stores.env.ANNALS_CLICKHOUSE_URL);
    link.cut();
    await using annals = await Annals.start({ ...stores.env, ANNALS_CLICKHOUSE_URL: link.address });
    await annals.untilUnready(/clickhouse: ClickHouse can't be reached/);
    const refused = await annals.post('/v1/ingest/native', native());
    expect([refused.status, refused.headers.get('retry-after')]).toEqual([503, '2']);
    expect((await annals.request('/livez')).status).toBe(200);

    link.mend();
    await annals.untilReady();
    expect((await annals.post('/v1/ingest/native', native())).status).toBe(200);
  });
});

describe.skipIf(lacks('clickhouse', 'postgres')).each([
  ['Postgres', (stores) => stores.sql`INSERT INTO annals.migrations (version, name) VALUES (9999, 'later')`],
  ['ClickHouse', (stores) => stores.clickhouse("INSERT INTO annals_migrations (version, name) VALUES (9999, 'later')")],
])('a %s that a newer Annals has migrated', (name, migrateFurther) => {
  const fills = { 'annals: Postgres': name, 'version 9': 'version 9999', 'only 8': 'only \\d+' };
  const expectedMessage = new RegExp(example('docs/reference/compatibility.md#going-back', fills));
  let stores;
  beforeAll(async () => {
    stores = await freshStores();
    await annalsCommand(['migrate'], stores.env);
    await migrateFurther(stores);
  });
  afterAll(() => stores[Symbol.asyncDispose]());
  const run = (command) => annalsCommand([command], { ...stores.env, ANNALS_PORT: '0', ANNALS_ADMIN_TOKEN: 't' });

  test.each(['serve', 'migrate', 'verify'])('is refused by %s, which says why', async (command) => {
    expect(await run(command)).toMatchObject({ code: 2, stderr: expect.stringMatching(expectedMessage) });
  });

  test('is reported as a fault by doctor', async () => {
    expect(await run('doctor')).toMatchObject({ code: 1, stdout: expect.stringMatching(expectedMessage) });
  });
});
