import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Annals, annalsCommand, native, removeFolder, scratchFolder } from '@annals/testkit';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';

describe('on the embedded stores', { timeout: 180_000 }, () => {
  let env;
  let annals;
  beforeAll(async () => {
    env = { ANNALS_DATA_DIR: join(await scratchFolder('data'), 'my données') };
    annals = await Annals.ready(env);
  }, 180_000);
  afterAll(async () => {
    await annals.stop();
    await removeFolder(join(env.ANNALS_DATA_DIR, '..'));
  });

  test('a second serve is refused with a one-line message', async () => {
    const { code, stderr } = await annalsCommand(['serve'], { ...env, ANNALS_PORT: '0' });
    expect(code).toBe(2);
    expect(stderr).toMatch(/^annals: Another "annals serve" is already using the embedded stores in .*\n$/);
  });

  test('other commands work beside serve, several at once', async () => {
    const results = await Promise.all([1, 2, 3].map(() => annalsCommand(['migrate'], env)));
    for (const result of results)
      expect(result).toMatchObject({ code: 0, stdout: expect.stringContaining('up to date') });
    await annals.untilReady();
  });

  test('ClickHouse refuses a request that lacks its secret', async () => {
    const { clickhouse } = JSON.parse(await readFile(join(env.ANNALS_DATA_DIR, 'endpoints.json'), 'utf8'));
    const ask = async (headers) => (await fetch(clickhouse.url, { method: 'POST', body: 'SELECT 1', headers })).status;
    expect([await ask({}), await ask(clickhouse.headers)]).toEqual([404, 200]);
  });

  test('a restart straight after kill -9 has every row that was accepted', async () => {
    expect((await annals.post('/v1/ingest/native', native())).status).toBe(200);
    await annals.kill();
    annals = await Annals.ready(env);
    expect(await annals.events('eventId=evt_1')).toHaveLength(1);
  });

  test('the admin token is generated once, in a file that only its owner can read', async () => {
    const file = join(env.ANNALS_DATA_DIR, 'admin-token');
    const tokens = [];
    for (let start = 0; start < 2; start++) {
      await annals.stop();
      annals = await Annals.ready({ ...env, ANNALS_ADMIN_TOKEN: '' });
      tokens.push((await readFile(file, 'utf8')).trim());
    }
    expect((await annals.request('/v1/events', { headers: { authorization: `Bearer ${tokens[0]}` } })).status).toBe(
      200,
    );
    expect((await stat(file)).mode & 0o777).toBe(0o600);
    expect(JSON.stringify(annals.lines)).not.toContain(tokens[1]);
  });
});
