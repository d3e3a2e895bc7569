// Tests the default set-up, with embedded stores, on a disk that loses its power or fills up.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Annals, annalsCommand, eventually, lacks, native, outboxBus, times } from '@annals/testkit';
import { askEmbeddedClickHouse, askEmbeddedPostgres, storePid } from '@annals/testkit/embedded-stores';
import { describe, expect, test } from 'vitest';
import { freshDiskOrSkip } from './embedded-disk.fixture.ts';

/** With no ledger key given, Annals keeps its own in the data folder. */
const settingsOn = (disk) => ({ ANNALS_DATA_DIR: join(disk.folder, 'annals', 'data'), ANNALS_LEDGER_KEY: '' });

const untilAcked = (bus) => eventually(async () => expect(await bus.unsettled()).toBe(0), 120_000);

const eventIds = async (annals, channel) =>
  (await annals.events(`channel=${channel}`)).map(({ eventId }) => eventId).sort();

/** Ends Annals and its stores without letting any of them close a file. */
async function killEverything(annals) {
  const stores = [await storePid(annals, 'postgres'), await storePid(annals, 'clickhouse')];
  // A store shuts down cleanly if it sees Annals end, and Annals restarts a store that it sees end.
  process.kill(annals.pid, 'SIGSTOP');
  for (const pid of stores) process.kill(pid, 'SIGKILL');
  await annals.kill();
}

/** Merges the rows into one part, and waits until ClickHouse has deleted the parts that it replaced. */
async function mergeRows({ ANNALS_DATA_DIR }) {
  await askEmbeddedClickHouse(ANNALS_DATA_DIR, 'OPTIMIZE TABLE audit_events FINAL');
  const replaced = "SELECT name FROM system.parts WHERE table = 'audit_events' AND NOT active";
  await eventually(async () => expect(await askEmbeddedClickHouse(ANNALS_DATA_DIR, replaced)).toEqual([]));
}

async function expectCleanVerify(env, rows) {
  const { code, stdout, stderr } = await annalsCommand(['verify', '--json'], env);
  expect(code, stdout.slice(-1000) + stderr).toBe(0);
  expect(JSON.parse(stdout).intact).toBeGreaterThanOrEqual(rows);
}

describe.skipIf(lacks('postgres'))('on the embedded stores', { timeout: 300_000 }, () => {
  test('a power cut loses nothing that was acknowledged', async ({ skip }) => {
    await using disk = await freshDiskOrSkip(skip);
    await using bus = await outboxBus();
    await using before = await Annals.ready({ ...settingsOn(disk), ...bus.env });
    const revokedKey = await before.key({ scopes: ['audit:view'] });
    // A key that the power cut had lost would be refused too. If this later key survives, the first one reached the disk.
    const keptKey = await before.key({ scopes: ['audit:view'] });
    await bus.publish([...times(200, bus.message), 'junk 1', 'junk 2']);
    await untilAcked(bus);
    const exported = await before.exported({ channel: 'outbox' });
    const posted = times(5, (number) => `posted_${number}`);
    for (const eventId of posted)
      expect((await before.post('/v1/ingest/native', native({ eventId }))).status).toBe(200);
    await mergeRows(settingsOn(disk));
    const hold = await before.post('/v1/holds', { filters: { tenantId: 'north' }, reason: 'A case' });
    expect(hold.status).toBe(201);
    expect((await before.request('/v1/events', revokedKey)).status).toBe(200);
    expect((await before.request(`/v1/keys/${revokedKey.id}`, { method: 'DELETE' })).status).toBe(204);

    await killEverything(before);
    await using copy = await disk.afterPowerCut();

    const ledgerKeyOn = (where) => readFile(join(settingsOn(where).ANNALS_DATA_DIR, 'ledger-key'), 'utf8');
    expect(await ledgerKeyOn(copy)).toBe(await ledgerKeyOn(disk));
    await using after = await Annals.ready(settingsOn(copy));
    expect.soft(await eventIds(after, 'outbox')).toEqual(times(200, bus.eventId).sort());
    expect.soft(await eventIds(after, 'http')).toEqual(posted);
    expect.soft(await after.list('/v1/dead-letters')).toHaveLength(2);
    expect.soft((await after.request(`/v1/holds/${hold.body.id}`)).body).toMatchObject({ status: 'active' });
    expect.soft((await after.request('/v1/events', revokedKey)).status).toBe(401);
    expect.soft((await after.request('/v1/events', keptKey)).status).toBe(200);
    await expectCleanVerify(settingsOn(copy), 205);
    expect((await after.download(exported.job.id)).file).toEqual(exported.file);
    await after.stop();
  });

  test('Annals recovers by itself from a disk that was full at the end of a WAL segment', async ({ skip }) => {
    await using disk = await freshDiskOrSkip(skip);
    await using bus = await outboxBus();
    const env = settingsOn(disk);
    await using annals = await Annals.ready({ ...env, ...bus.env });
    const messages = times(200, bus.message);
    await bus.publish([...messages.slice(0, 100), 'junk 1']);
    await untilAcked(bus);

    const free = await disk.fill();
    // This ends the segment, so the next commit needs a new file of 16 MB. That commit may be this one.
    await askEmbeddedPostgres(env.ANNALS_DATA_DIR, 'SELECT pg_switch_wal()').catch(() => {});
    await bus.publish([...messages.slice(100), 'junk 2']);
    const untilLogged = (text) => eventually(() => expect(annals.lines.map(({ msg }) => msg).join('\n')).toMatch(text));
    await untilLogged(/The embedded Postgres has a problem: .* free space/);
    await untilLogged(/The embedded Postgres didn't start: its disk is full/);
    expect(await bus.unsettled()).toBe(101);
    await free();

    await untilAcked(bus);
    await annals.untilReady();
    expect(await eventIds(annals, 'outbox')).toEqual(times(200, bus.eventId).sort());
    expect(await annals.list('/v1/dead-letters')).toHaveLength(2);
    await expectCleanVerify(env, 200);
    await annals.stop();
  });
});
