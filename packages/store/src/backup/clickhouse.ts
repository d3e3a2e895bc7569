// ClickHouse's tables in its own Native format. They are read and written whole, so a backup fits any number of shards.
import type { ClickHouse } from '../clickhouse/connection.ts';
import { outageOf } from '../clickhouse/faults.ts';
import { TableLayout } from '../clickhouse/layout.ts';
import { migrations, SHARDED_TABLES } from '../clickhouse/migrations.ts';

/** Every layout has the same number of migrations. */
export const CLICKHOUSE_VERSION: number = migrations(new TableLayout('annals')).length;

/** A row may be megabytes. */
const BLOCK_ROWS = '8192';

async function* bytesOf(clickhouse: ClickHouse, table: string): AsyncGenerator<Uint8Array> {
  const server = await clickhouse.entry();
  await clickhouse.catchUp(new AbortController().signal);
  try {
    const { result, release } = await server.startRead((client, session) =>
      client.exec({
        ...session,
        query: `SELECT * FROM ${clickhouse.database}.${table} FORMAT Native`,
        clickhouse_settings: { ...session.clickhouse_settings, max_block_size: BLOCK_ROWS, max_execution_time: 0 },
      }),
    );
    // After an error, ClickHouse leaves its answer unfinished, and this throws.
    yield* result.stream;
    release();
  } catch (error) {
    throw outageOf(error);
  }
}

/** Passes `save` each table. Rows go before leaves, the reverse of a write, so every row that is saved has its leaf. */
export async function dumpClickHouse(
  clickhouse: ClickHouse,
  save: (table: string, bytes: AsyncIterable<Uint8Array>) => Promise<void>,
): Promise<void> {
  for (const table of SHARDED_TABLES) await save(table, bytesOf(clickhouse, table));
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
  // Format 1's word index takes quadratic time over some rows, and the migration that follows would drop it anyway.
  if (table === 'audit_events' && (clickhouse.schema.upTo ?? CLICKHOUSE_VERSION) < 3) {
    const statement = `ALTER TABLE ${clickhouse.layout.local(table)} DROP INDEX IF EXISTS by_words`;
    await clickhouse.onEachNode((node) => node.run(statement));
  }
  await (await clickhouse.entry()).insert(`INSERT INTO ${clickhouse.database}.${table} FORMAT Native`, bytes, {
    isLong: true,
  });
}
