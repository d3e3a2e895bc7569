import postgres from 'postgres';
import { unique } from './messages.ts';
import { addressOf } from './servers/addresses.ts';
import type { TestCluster } from './servers/clickhouse.ts';

export interface TestStores extends AsyncDisposable {
  env: { ANNALS_CLICKHOUSE_URL: string; ANNALS_POSTGRES_URL: string } & Partial<TestCluster['env']>;
  /** Runs SQL in this test's ClickHouse database. */
  clickhouse(query: string): Promise<Record<string, unknown>[]>;
  /** Runs SQL on each shard's own table of rows, which it is given the name of. */
  onEachShard(query: (rows: string) => string): Promise<Record<string, unknown>[][]>;
  sql: postgres.Sql;
}

async function ask(url: string, query: string): Promise<Record<string, unknown>[]> {
  const format = 'default_format=JSONEachRow&output_format_json_quote_64bit_integers=0';
  const response = await fetch(`${url}&${format}`, { method: 'POST', body: query });
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  return text.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
}

export async function freshDatabase(
  server: string = addressOf('postgres'),
  connections = 1,
  creation = '',
): Promise<{ name: string; url: string; sql: postgres.Sql }> {
  const name = unique('test_');
  const options = { max: connections, onnotice: () => {} };
  const admin = postgres(server, options);
  await admin.unsafe(`CREATE DATABASE ${name} ${creation}`);
  await admin.end();
  const url = new URL(`/${name}`, server).href;
  return { name, url, sql: postgres(url, options) };
}

/** An empty database of its own on each server. ClickHouse's is left for the migrations to make. */
export async function freshStores(
  where: string | TestCluster = addressOf('clickhouse'),
  postgresUrl: string = addressOf('postgres'),
): Promise<TestStores> {
  const { name, url: ANNALS_POSTGRES_URL, sql } = await freshDatabase(postgresUrl);
  const cluster = typeof where === 'string' ? undefined : where;
  const nodes = cluster?.shards.map(({ address }) => address) ?? [where];
  const [clickhouseUrl] = nodes;
  const rows = cluster ? 'audit_events_local' : 'audit_events';
  return {
    env: { ANNALS_CLICKHOUSE_URL: `${clickhouseUrl}/${name}`, ANNALS_POSTGRES_URL, ...cluster?.env },
    onEachShard: (query) => Promise.all(nodes.map((node) => ask(`${node}/?database=${name}`, query(rows)))),
    clickhouse: (query) => ask(`${clickhouseUrl}/?database=${name}`, query),
    sql,
    async [Symbol.asyncDispose]() {
      await sql.end({ timeout: 0 });
      // Its merges would otherwise take time from the tests that follow.
      for (const node of nodes) await ask(`${node}/?`, `DROP DATABASE IF EXISTS ${name} SYNC`).catch(() => {});
    },
  };
}
