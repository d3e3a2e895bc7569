// Checks that Annals runs only if ClickHouse and Postgres hold the same log.
import { join } from 'node:path';
import { freshStores, lacks } from '@annals/testkit';
import { describe, expect, test } from 'vitest';
import { event, eventIds, freshLog, store } from '../ledger/log.fixture.ts';

const SETTINGS = { postgres: 'ANNALS_POSTGRES_URL', clickhouse: 'ANNALS_CLICKHOUSE_URL' };
const NAMES = { postgres: 'Postgres', clickhouse: 'ClickHouse' };

/** Starts Annals, stores a row and a hold, and stops Annals. */
async function storeRowAndHold(log, eventId, settings = {}) {
  const annals = await log.serve(settings);
  await store(annals, [event(eventId)]);
  const hold = await annals.post('/v1/holds', { reason: 'A case', filters: { eventId } });
  expect(hold.status, hold.text).toBe(201);
  await annals.stop();
}

const refusal = (text) => ({ code: 2, stderr: expect.stringMatching(text) });
const serve = (log, settings) => log.command(['serve'], { ...settings, ANNALS_PORT: '0' });

describe.skipIf(lacks('clickhouse', 'postgres')).concurrent('the two stores', () => {
  test.for(['postgres', 'clickhouse'])('refuse a new %s until the log has been moved there', async (name) => {
    await using log = await freshLog();
    await using empty = await freshStores();
    const moved = { [SETTINGS[name]]: empty.env[SETTINGS[name]] };
    const [early, late] = ['early', 'late'].map((folder) => join(log.folder, folder));
    await storeRowAndHold(log, 'first');
    expect((await log.command(['backup', early])).code).toBe(0);
    await storeRowAndHold(log, 'second');

    const hasNone = new RegExp(`${NAMES[name]} has none.*annals restore --move`, 's');
    expect(await serve(log, moved)).toMatchObject(refusal(hasNone));
    expect(await log.command(['doctor'], moved)).toMatchObject({ code: 1, stdout: expect.stringMatching(hasNone) });
    expect(await log.command(['verify'], moved)).toMatchObject(refusal(hasNone));
    expect(await log.command(['restore', '--move', early], moved)).toMatchObject(refusal(/changed since this backup/));

    expect((await log.command(['backup', late])).code).toBe(0);
    expect(await log.command(['restore', '--move', late], moved)).toMatchObject({ code: 0, stderr: '' });
    const annals = await log.serve(moved);
    expect(await eventIds(annals)).toEqual(['first', 'second']);
    expect((await annals.request('/v1/holds')).body.data).toHaveLength(2);
    expect(await log.command(['verify'], moved)).toMatchObject({ code: 0 });
    // The store that was left behind would sign a second history.
    expect(await serve(log, {})).toMatchObject(refusal(/don't belong together/));
  });

  test.for(['with', 'without'])(
    'are refused if they hold different logs, %s the log ids that format 1 lacked',
    async (ids) => {
      await using one = await freshLog();
      await using other = await freshLog();
      for (const log of [one, other]) {
        await storeRowAndHold(log, 'e');
        if (ids === 'with') continue;
        await log.sql`DELETE FROM annals.log_identity`;
        await log.clickhouse('TRUNCATE TABLE log_identity');
      }
      const mixed = { ANNALS_CLICKHOUSE_URL: other.env.ANNALS_CLICKHOUSE_URL };
      expect(await serve(one, mixed)).toMatchObject(refusal(/don't belong together/));
      expect(await eventIds(await one.serve())).toEqual(['e']);
    },
  );

  test('work again after a restart of the ledger, if Postgres is lost and there is no backup', async () => {
    await using log = await freshLog();
    await storeRowAndHold(log, 'kept');
    await log.sql`DROP SCHEMA annals CASCADE`;
    const restart = ['ledger', 'restart', '--reason', 'The disk died'];
    const { stdout, stderr } = await log.command(restart);
    expect(stdout).toContain("don't hold the same log");
    expect(await serve(log, {})).toMatchObject(refusal(/don't belong together/));

    expect((await log.command([...restart, '--confirm', /--confirm (\d+)/.exec(stderr)[1]])).code).toBe(0);
    expect(await eventIds(await log.serve())).toEqual(['kept']);
    await log.untilAtRest();
    expect(await log.findings()).toEqual([]);
  });
});
