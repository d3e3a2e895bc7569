// The embedded stores of a running Annals, for a test that must look inside them or make them crash.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Endpoints } from '@annals/embedded';
import postgres from 'postgres';
import type { Annals } from './annals.ts';

type Row = Record<string, unknown>;

const textOf = (file: string): Promise<string> => readFile(file, 'utf8').catch(() => '');

/** The process that this Annals has started for a store, if one runs now. Only Linux tells. */
export async function storePid({ pid }: Annals, store: 'clickhouse' | 'postgres'): Promise<number | undefined> {
  for (const child of (await textOf(`/proc/${pid}/task/${pid}/children`)).match(/\d+/g) ?? [])
    if ((await textOf(`/proc/${child}/cmdline`)).includes(`${store}-process`)) return Number(child);
  return undefined;
}

async function endpointsIn(dataFolder: string): Promise<Required<Endpoints>> {
  return JSON.parse(await readFile(join(dataFolder, 'endpoints.json'), 'utf8'));
}

export async function askEmbeddedClickHouse(dataFolder: string, query: string): Promise<Row[]> {
  const { url, headers } = (await endpointsIn(dataFolder)).clickhouse;
  const request = { method: 'POST', headers, body: query };
  const response = await fetch(`${url}/?database=annals&default_format=JSONEachRow`, request);
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  return text.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
}

export async function askEmbeddedPostgres(dataFolder: string, query: string): Promise<Row[]> {
  const path = join((await endpointsIn(dataFolder)).postgres.socketFolder, '.s.PGSQL.5432');
  const sql = postgres({ path, user: 'postgres', database: 'postgres', max: 1, prepare: false, fetch_types: false });
  try {
    // Outside a transaction, PGlite would mix these messages with those of Annals.
    return await sql.begin((transaction) => transaction.unsafe(query));
  } finally {
    await sql.end({ timeout: 0 });
  }
}
