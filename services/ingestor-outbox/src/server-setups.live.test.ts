import { Annals, annalsCommand, freshStores, lacks, outboxBus, startPostgres, times } from '@annals/testkit';
import { expectEachOnce } from '@annals/testkit/conformance';
import { describe, expect, test } from 'vitest';
import { startPgBouncer } from './pgbouncer.fixture.ts';

const MOVE_TO_SCHEMA = 'CREATE SCHEMA "Shop-1"; ALTER TABLE audit_outbox SET SCHEMA "Shop-1"';

async function listDoctorFindings(env) {
  const { stdout } = await annalsCommand(['doctor', '--json'], env);
  const findings = stdout.trim().split('\n').map(JSON.parse);
  return findings.filter(({ part }) => part === 'Outbox');
}

describe.skipIf(lacks('clickhouse', 'postgres'))('the outbox', () => {
  test('is drained from the schema that the setting names, and from no other', async () => {
    await using stores = await freshStores();
    await using bus = await outboxBus();
    await bus.publish(times(3, bus.message));
    await bus.sql.unsafe(`${MOVE_TO_SCHEMA}; CREATE TABLE audit_outbox AS TABLE "Shop-1".audit_outbox LIMIT 1`);
    const env = { ...stores.env, ...bus.env, ANNALS_OUTBOX_SCHEMA: 'Shop-1' };
    await using annals = await Annals.ready(env);

    await annals.untilEvents(3, 'channel=outbox');
    await expect.poll(() => bus.sql`SELECT FROM "Shop-1".audit_outbox`, { timeout: 60_000 }).toHaveLength(0);
    expect(await bus.unsettled()).toBe(1);
    expect(await listDoctorFindings({ ...env, ANNALS_OUTBOX_SCHEMA: 'absent' })).toMatchObject([
      { level: 'fault', fix: expect.stringContaining('CREATE TABLE "absent".audit_outbox (') },
    ]);
  });

  test('is drained from a schema behind PgBouncer, whose refusal of a search_path is explained', async ({ skip }) => {
    await using bus = await outboxBus();
    await using pooler = await startPgBouncer(bus.url, skip);
    await using stores = await freshStores();
    await bus.publish(times(3, bus.message));
    await bus.sql.unsafe(MOVE_TO_SCHEMA);
    const env = { ...stores.env, ...bus.env, ANNALS_OUTBOX_URL: pooler.address };
    await using annals = await Annals.ready({ ...env, ANNALS_OUTBOX_SCHEMA: 'Shop-1' });

    await annals.untilEvents(3, 'channel=outbox');
    await expect.poll(() => bus.sql`SELECT FROM "Shop-1".audit_outbox`, { timeout: 60_000 }).toHaveLength(0);
    expect(await listDoctorFindings({ ...env, ANNALS_OUTBOX_URL: `${pooler.address}?search_path=app` })).toMatchObject([
      { level: 'fault', fix: expect.stringContaining('ANNALS_OUTBOX_SCHEMA') },
    ]);
  });

  test('is drained through new connections after a failover has made the old ones read-only', async () => {
    await using server = await startPostgres();
    await using stores = await freshStores();
    await using bus = await outboxBus(server.address);
    await using annals = await Annals.ready({ ...stores.env, ...bus.env });
    await bus.publish([bus.message(0)]);
    await expectEachOnce(annals, bus, 1);

    // A database's own setting reaches only new sessions, and there it overrides the server's.
    await bus.sql.unsafe(`ALTER DATABASE ${bus.sql.options.database} SET default_transaction_read_only = off`);
    await bus.sql`ALTER SYSTEM SET default_transaction_read_only = on`;
    await bus.sql`SELECT pg_reload_conf()`;
    await expect.poll(() => JSON.stringify(annals.lines), { timeout: 60_000 }).toContain('Postgres is read-only');
    await bus.sql.begin(
      'READ WRITE',
      (tx) => tx`INSERT INTO audit_outbox (entry) VALUES (${JSON.stringify(bus.message(1))})`,
    );

    await expectEachOnce(annals, bus, 2);
    await annals.untilReady();
  });
});
