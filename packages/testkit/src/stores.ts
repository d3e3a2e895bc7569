import postgres from 'postgres';
import { unique } from './messages.ts';
import { getServerAddress } from './servers/addresses.ts';
import type { TestCluster } from './servers/clickhouse.ts';

export interface TestStores extends AsyncDisposable {
  env: { ANNALS_CLICKHOUSE_URL: string; ANNALS_POSTGRES_URL: string } & Partial<TestCluster['env']>;
  /** Runs SQL in this test's ClickHouse database. */
  clickhouse(query: string): Promise<Record<string, unknown>[]>;
  /** Runs SQL on each shard. `query` is given the name of the shard's local table of rows. */
  onEachShard(query: (rows: string) => string): Promise<Record<string, unknown>[][]>;
  sql: postgres.Sql;
}

async function queryClickHouse(url: string, query: string): Promise<Record<string, unknown>[]> {
  const format = 'default_format=JSONEachRow&output_format_json_quote_64bit_integers=0';
  const response = await fetch(`${url}&${format}`, { method: 'POST', body: query });
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  return text.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
}

export async function freshDatabase(
  server: string = getServerAddress('postgres'),
  connections = 1,
  createOptions = '',
): Promise<{ name: string; url: string; sql: postgres.Sql }> {
  const name = unique('test_');
  const options = { max: connections, onnotice: () => {} };
  const admin = postgres(server, options);
  await admin.unsafe(`CREATE DATABASE ${name} ${createOptions}`);
  await admin.end();
  const url = new URL(`/${name}`, server).href;
  return { name, url, sql: postgres(url, options) };
}

/** Gives a test its own empty database on each server. The migrations create the ClickHouse database. */
export async function freshStores(
  clickhouse: string | TestCluster = getServerAddress('clickhouse'),
  postgresUrl: string = getServerAddress('postgres'),
): Promise<TestStores> {
  const { name, url: ANNALS_POSTGRES_URL, sql } = await freshDatabase(postgresUrl);
  const cluster = typeof clickhouse === 'string' ? undefined : clickhouse;
  const nodes = cluster?.shards.map(({ address }) => address) ?? [clickhouse];
  const [clickhouseUrl] = nodes;
  const rows = cluster ? 'audit_events_local' : 'audit_events';
  return {
    env: { ANNALS_CLICKHOUSE_URL: `${clickhouseUrl}/${name}`, ANNALS_POSTGRES_URL, ...cluster?.env },
    onEachShard: (query) => Promise.all(nodes.map((node) => queryClickHouse(`${node}/?database=${name}`, query(rows)))),
    clickhouse: (query) => queryClickHouse(`${clickhouseUrl}/?database=${name}`, query),
    sql,
    async [Symbol.asyncDispose]() {
      await sql.end({ timeout: 0 });
      // The database's merges would otherwise slow down the tests that follow.
      for (const node of nodes)
        await queryClickHouse(`${node}/?`, `DROP DATABASE IF EXISTS ${name} SYNC`).catch(() => {});
    },
  };
}
