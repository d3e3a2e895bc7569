// Backs up and restores ClickHouse's tables in its Native format. Each table is read and written as a whole, across its
// shards, so a backup can be restored to any number of shards.
import type { ClickHouse } from '../clickhouse/connection.ts';
import { toOutage } from '../clickhouse/errors.ts';
import { TableLayout } from '../clickhouse/layout.ts';
import { buildMigrations, SHARDED_TABLES } from '../clickhouse/migrations.ts';

/** The newest schema version. Every layout has the same number of migrations. */
export const CLICKHOUSE_SCHEMA_VERSION: number = buildMigrations(new TableLayout('annals')).length;

/** Blocks are kept small, because a single row may be several megabytes. */
const ROWS_PER_BLOCK = '8192';

async function* streamTable(clickhouse: ClickHouse, table: string): AsyncGenerator<Uint8Array> {
  const server = await clickhouse.getServer();
  await clickhouse.syncReplicas(new AbortController().signal);
  try {
    const { result, release } = await server.startRead((client, session) =>
      client.exec({
        ...session,
        query: `SELECT * FROM ${clickhouse.database}.${table} FORMAT Native`,
        clickhouse_settings: { ...session.clickhouse_settings, max_block_size: ROWS_PER_BLOCK, max_execution_time: 0 },
      }),
    );
    // If the query fails midway, ClickHouse leaves the response unfinished, which makes the stream throw.
    yield* result.stream;
    release();
  } catch (error) {
    throw toOutage(error);
  }
}

/**
 * Calls `save` for each table. Rows are saved before leaves, which is the reverse of the order in which they are
 * written, so every saved row has its leaf.
 */
export async function dumpClickHouse(
  clickhouse: ClickHouse,
  save: (table: string, bytes: AsyncIterable<Uint8Array>) => Promise<void>,
): Promise<void> {
  for (const table of SHARDED_TABLES) await save(table, streamTable(clickhouse, table));
}

export async function isClickHouseEmpty(clickhouse: ClickHouse, tables: readonly string[]): Promise<boolean> {
  for (const table of tables)
    if ((await clickhouse.select(`SELECT 1 FROM ${clickhouse.database}.${table} LIMIT 1`)).length > 0) return false;
  return true;
}

export async function loadClickHouse(
  clickhouse: ClickHouse,
  table: string,
  bytes: AsyncIterable<Uint8Array>,
): Promise<void> {
  // Format 1's word index takes quadratic time to build for some rows, and migration 3 drops it anyway.
  if (table === 'audit_events' && (clickhouse.schema.targetVersion ?? CLICKHOUSE_SCHEMA_VERSION) < 3) {
    const statement = `ALTER TABLE ${clickhouse.layout.localTable(table)} DROP INDEX IF EXISTS by_words`;
    await clickhouse.onEachNode((node) => node.run(statement));
  }
  await (await clickhouse.getServer()).insert(`INSERT INTO ${clickhouse.database}.${table} FORMAT Native`, bytes, {
    isLong: true,
  });
}
