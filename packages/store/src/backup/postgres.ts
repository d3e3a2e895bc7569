// Postgres' tables as lines of JSON, which PGlite and any server both read and write.
import type { Postgres, Transaction } from '../postgres/connection.ts';
import { MIGRATIONS } from '../postgres/migrations.ts';

const ROWS_PER_FETCH = 1000;
/** One may be many megabytes. */
const LETTERS_PER_FETCH = 8;
const CHARACTERS_PER_INSERT = 2 ** 21;

export const POSTGRES_VERSION: number = MIGRATIONS.length;

/** Each after those that it refers to. */
async function tablesIn(sql: Transaction): Promise<string[]> {
  const found = await sql<{ name: string }[]>`
    SELECT relname AS name FROM pg_class
    WHERE relnamespace = 'annals'::regnamespace AND relkind = 'r' AND relname NOT IN ('migrations', 'log_identity', 'processes')
    ORDER BY EXISTS (SELECT FROM pg_constraint WHERE conrelid = pg_class.oid AND contype = 'f'), relname`;
  return found.map(({ name }) => name);
}

async function* linesOf(sql: Transaction, table: string): AsyncGenerator<string> {
  await sql`DECLARE dump CURSOR FOR SELECT row_to_json(one)::text AS line FROM annals.${sql(table)} AS one`;
  const fetch = `FETCH ${table === 'dead_letters' ? LETTERS_PER_FETCH : ROWS_PER_FETCH} FROM dump`;
  for (let rows = await sql.unsafe(fetch); rows.length > 0; rows = await sql.unsafe(fetch))
    yield rows.map(({ line }) => `${line}\n`).join('');
  await sql`CLOSE dump`;
}

/** Passes `save` each table, all as they were at one moment. */
export function dumpPostgres(
  postgres: Postgres,
  save: (table: string, lines: AsyncIterable<string>) => Promise<void>,
): Promise<void> {
  return postgres.lengthy(async (sql) => {
    await sql`SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY`;
    for (const table of await tablesIn(sql)) await save(table, linesOf(sql, table));
  });
}

async function hasRows(sql: Transaction): Promise<boolean> {
  // The ledger's own table has its one row from the start.
  for (const table of (await tablesIn(sql)).filter((name) => name !== 'ledger'))
    if ((await sql`SELECT FROM annals.${sql(table)} LIMIT 1`).length > 0) return true;
  return false;
}

/** Whether this user may set the counters, as a load must. */
export async function maySetCounters(postgres: Postgres): Promise<boolean> {
  const denied = await postgres.transaction(
    (sql) => sql`SELECT FROM pg_sequence JOIN pg_class ON oid = seqrelid
      WHERE relnamespace = 'annals'::regnamespace AND NOT has_sequence_privilege(seqrelid, 'UPDATE')`,
  );
  return denied.length === 0;
}

/**
 * Takes away the ledger's head, which only the end of a load puts back. Without it no log can begin, so stores that are
 * half restored can't pass for one. False if Postgres isn't new.
 */
export function claimPostgres(postgres: Postgres): Promise<boolean> {
  return postgres.locking(async (sql) => {
    const heads = await sql`SELECT FROM annals.ledger FOR UPDATE`;
    if (heads.length === 0 || (await hasRows(sql))) return false;
    await sql`DELETE FROM annals.ledger`;
    return true;
  });
}

async function load(sql: Transaction, table: string, text: AsyncIterable<string>): Promise<void> {
  async function insert(lines: string): Promise<void> {
    const list = `[${lines.trim().replaceAll('\n', ',')}]`;
    await sql`INSERT INTO annals.${sql(table)} OVERRIDING SYSTEM VALUE
      SELECT * FROM json_populate_recordset(NULL::annals.${sql(table)}, ${list}::text::json)`;
  }
  let batch = '';
  for await (const chunk of text) {
    const cut = batch.length < CHARACTERS_PER_INSERT ? -1 : chunk.indexOf('\n');
    if (cut >= 0) await insert(batch + chunk.slice(0, cut));
    batch = cut >= 0 ? chunk.slice(cut) : batch + chunk;
  }
  await insert(batch);
  const counters = await sql<{ name: string }[]>`
    SELECT attname AS name FROM pg_attribute WHERE attrelid = ${`annals.${table}`}::text::regclass AND attidentity <> ''`;
  for (const { name } of counters)
    await sql`SELECT setval(pg_get_serial_sequence(${`annals.${table}`}, ${name}), max(${sql(name)})) FROM annals.${sql(table)}`;
}

/** Fills every table of a Postgres that has been claimed, or none. */
export function loadPostgres(
  postgres: Postgres,
  open: (table: string) => AsyncIterable<string>,
  { keepsExports }: { keepsExports: boolean },
): Promise<void> {
  return postgres.lengthy(async (sql) => {
    for (const table of await tablesIn(sql)) await load(sql, table, open(table));
    if (!keepsExports) await sql`UPDATE annals.exports SET expires_at = now() WHERE expires_at > now()`;
  });
}

/** How many entries the ledger has, sealed or not. */
export async function countEntries(postgres: Postgres): Promise<number> {
  const [row] = await postgres.lengthy((sql) => sql`SELECT count(*) FROM annals.ledger_entries`);
  return Number(row?.count);
}
