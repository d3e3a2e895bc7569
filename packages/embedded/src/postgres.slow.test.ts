import { mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import postgres from 'postgres';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { startPostgres } from './postgres.ts';

const SILENCE_SECONDS = 4;
const MEGABYTE_OF_WAL = "SELECT pg_logical_emit_message(true, 'filler', repeat('x', 1048576))";

let folder;
let store;
let warnings;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'annals-test-'));
  const options = { folder: join(folder, 'postgres'), socketFolder: await mkdtemp(join(folder, 's')) };
  store = { ...options, ...(await startPostgres(options, (message) => warnings.push(message), SILENCE_SECONDS)) };
}, 180_000);
beforeEach(() => {
  warnings = [];
});
afterAll(async () => {
  await store?.stop();
  await rm(folder, { recursive: true });
});

function connect() {
  const path = join(store.socketFolder, '.s.PGSQL.5432');
  const sql = postgres({ path, user: 'postgres', max: 1, prepare: false, fetch_types: false, backoff: () => 0 });
  onTestFinished(() => sql.end({ timeout: 0 }));
  return sql;
}

/** Writes enough WAL to start a round of maintenance, in enough statements for the round to visit each table. */
async function writeWal(sql, megabytes = 64) {
  for (let written = 0; written < megabytes; written++) await sql.unsafe(MEGABYTE_OF_WAL);
}

const lastCheckpoint = async (sql) => (await sql`SELECT redo_lsn FROM pg_control_checkpoint()`)[0].redo_lsn;

test('the WAL is recycled, so its folder stays small', async () => {
  const sql = connect();
  await writeWal(sql, 200);

  const [{ current }] = await sql`SELECT pg_walfile_name(pg_current_wal_lsn()) AS current`;
  const segments = (await readdir(join(store.folder, 'pg_wal'))).filter((name) => /^[0-9A-F]{24}$/.test(name));
  expect(Number.parseInt(current.slice(-8), 16)).toBeGreaterThan(12);
  expect(segments.length).toBeLessThanOrEqual(6);
  expect(warnings).toEqual([]);
});

test('the space of deleted rows is reclaimed, and new rows are analysed for the planner', async () => {
  const sql = connect();
  await sql`CREATE TABLE emptied AS SELECT generate_series(1, 5000) AS number`;
  await sql`CREATE TABLE filled AS SELECT generate_series(1, 5000) AS number`;
  await sql`DELETE FROM emptied`;
  await writeWal(sql);

  expect(await sql`SELECT pg_relation_size('emptied')::integer AS bytes`).toEqual([{ bytes: 0 }]);
  expect(await sql`SELECT attname FROM pg_stats WHERE tablename = 'filled'`).toEqual([{ attname: 'number' }]);
});

test('a vacuum frees old transaction ids, so that they never run out', async () => {
  const sql = connect();
  const [{ id }] = await sql`SELECT pg_current_xact_id() AS id`;
  await sql.unsafe('VACUUM FREEZE');
  await sql.unsafe('CHECKPOINT');

  const [{ oldest }] = await sql`SELECT oldest_xid AS oldest FROM pg_control_checkpoint()`;
  expect(Number(oldest)).toBeGreaterThanOrEqual(Number(id));
});

test("maintenance waits for the end of a client's transaction", async () => {
  const sql = connect();
  const before = await sql.begin(async (transaction) => {
    const checkpoint = await lastCheckpoint(transaction);
    await writeWal(transaction, 40);
    expect(await lastCheckpoint(transaction)).toBe(checkpoint);
    return checkpoint;
  });

  await expect.poll(() => lastCheckpoint(sql), { timeout: 30_000 }).not.toBe(before);
  expect(warnings).toEqual([]);
});

test('concurrent clients each get their own results through many rounds of maintenance', async () => {
  const clients = [connect(), connect(), connect()];
  const runs = clients.map(async (sql, client) => {
    for (let sequence = 0; sequence < 30; sequence++) {
      const [row] = await sql.begin(async (transaction) => {
        await writeWal(transaction, 1);
        return transaction`SELECT ${`${client} ${sequence}`}::text AS text`;
      });
      expect(row).toEqual({ text: `${client} ${sequence}` });
    }
  });
  await Promise.all(runs);
  expect(warnings).toEqual([]);
});

test('a statement that keeps using files may run for longer than the heartbeat timeout', async () => {
  const pid = store.pid();
  await connect().unsafe(`DO $$ BEGIN
    WHILE clock_timestamp() < now() + interval '${SILENCE_SECONDS + 3} seconds' LOOP
      PERFORM count(*) FROM generate_series(1, 200000);
    END LOOP; END $$`);

  expect({ pid: store.pid(), warnings }).toEqual({ pid, warnings: [] });
});

test('Postgres is restarted if it loops endlessly, and keeps what it had committed', async () => {
  const sql = connect();
  await sql`CREATE TABLE kept AS SELECT 1 AS number`;
  await expect(sql.unsafe('DO $$ BEGIN LOOP END LOOP; END $$')).rejects.toThrow();

  expect(await vi.waitFor(() => connect()`SELECT number FROM kept`, { timeout: 45_000, interval: 250 })).toEqual([
    { number: 1 },
  ]);
  expect(warnings[0]).toBe('The embedded Postgres has shown no sign of life for 4 s, so Annals is ending it');
});

test('Postgres starts although a crash has left its lock file empty', async () => {
  await writeFile(join(store.folder, 'postmaster.pid'), '');
  process.kill(store.pid(), 'SIGKILL');

  await vi.waitFor(() => connect()`SELECT 1`, { timeout: 45_000, interval: 250 });
  expect(warnings).toEqual(['The embedded Postgres died, and is being started again']);
});
