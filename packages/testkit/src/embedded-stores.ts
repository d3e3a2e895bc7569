// Gives a test access to the embedded stores of a running Annals, to query them or to make them crash.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Endpoints } from '@annals/embedded';
import postgres from 'postgres';
import type { Annals } from './annals.ts';

type Row = Record<string, unknown>;

const readTextOrEmpty = (file: string): Promise<string> => readFile(file, 'utf8').catch(() => '');

/** Returns the id of a store's process, if one is running. This reads `/proc`, so it works only on Linux. */
export async function storePid({ pid }: Annals, store: 'clickhouse' | 'postgres'): Promise<number | undefined> {
  for (const child of (await readTextOrEmpty(`/proc/${pid}/task/${pid}/children`)).match(/\d+/g) ?? [])
    if ((await readTextOrEmpty(`/proc/${child}/cmdline`)).includes(`${store}-process`)) return Number(child);
  return undefined;
}

async function readEndpoints(dataFolder: string): Promise<Required<Endpoints>> {
  return JSON.parse(await readFile(join(dataFolder, 'endpoints.json'), 'utf8'));
}

export async function askEmbeddedClickHouse(dataFolder: string, query: string): Promise<Row[]> {
  const { url, headers } = (await readEndpoints(dataFolder)).clickhouse;
  const request = { method: 'POST', headers, body: query };
  const response = await fetch(`${url}/?database=annals&default_format=JSONEachRow`, request);
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  return text.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
}

export async function askEmbeddedPostgres(dataFolder: string, query: string): Promise<Row[]> {
  const path = join((await readEndpoints(dataFolder)).postgres.socketFolder, '.s.PGSQL.5432');
  const sql = postgres({ path, user: 'postgres', database: 'postgres', max: 1, prepare: false, fetch_types: false });
  try {
    // Outside a transaction, PGlite would interleave this client's protocol messages with those of Annals.
    return await sql.begin((transaction) => transaction.unsafe(query));
  } finally {
    await sql.end({ timeout: 0 });
  }
}
