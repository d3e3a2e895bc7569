// Postgres' tables as lines of JSON, which PGlite and any server both read and write.
import type { Postgres, Transaction } from '../postgres/connection.ts';
import { MIGRATIONS } from '../postgres/migrations.ts';

const ROWS_A_FETCH = 1000;
/** One may be many megabytes. */
const LETTERS_A_FETCH = 8;
const CHARACTERS_AN_INSERT = 2 ** 21;

export const POSTGRES_VERSION: number = MIGRATIONS.length;

/** Each after those that it refers to. */
async function tablesIn(sql: Transaction): Promise<string[]> {
  const found = await sql<{ name: string }[]>`
    SELECT relname AS name FROM pg_class
    WHERE relnamespace = 'annals'::regnamespace AND relkind = 'r' AND relname <> 'migrations'
    ORDER BY EXISTS (SELECT FROM pg_constraint WHERE conrelid = pg_class.oid AND contype = 'f'), relname`;
  return found.map(({ name }) => name);
}

/** JSON may hold these two as they are, and Node's `readline` ends a line at each. */
const oneLine = (json: string): string => json.replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029');

async function* linesOf(sql: Transaction, table: string): AsyncGenerator<string> {
  await sql`DECLARE dump CURSOR FOR SELECT row_to_json(one)::text AS line FROM annals.${sql(table)} AS one`;
  const fetch = `FETCH ${table === 'dead_letters' ? LETTERS_A_FETCH : ROWS_A_FETCH} FROM dump`;
  for (let rows = await sql.unsafe(fetch); rows.length > 0; rows = await sql.unsafe(fetch))
    yield rows.map(({ line }) => `${oneLine(line)}\n`).join('');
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

export const isPostgresEmpty = async (postgres: Postgres): Promise<boolean> => !(await postgres.transaction(hasRows));

/** Whether this user may set the counters, as a load must. */
export const maySetCounters = async (postgres: Postgres): Promise<boolean> =>
  (
    await postgres.transaction(
      (sql) => sql`SELECT FROM pg_sequence JOIN pg_class ON oid = seqrelid
        WHERE relnamespace = 'annals'::regnamespace AND NOT has_sequence_privilege(seqrelid, 'UPDATE')`,
    )
  ).length === 0;

async function load(sql: Transaction, table: string, lines: AsyncIterable<string>): Promise<void> {
  let [batch, size]: [string[], number] = [[], 0];
  async function insert(): Promise<void> {
    await sql`INSERT INTO annals.${sql(table)} OVERRIDING SYSTEM VALUE
      SELECT * FROM json_populate_recordset(NULL::annals.${sql(table)}, ${`[${batch}]`}::text::json)`;
    [batch, size] = [[], 0];
  }
  for await (const line of lines) {
    batch.push(line);
    size += line.length;
    if (size >= CHARACTERS_AN_INSERT) await insert();
  }
  await insert();
  const counters = await sql<{ name: string }[]>`
    SELECT attname AS name FROM pg_attribute WHERE attrelid = ${`annals.${table}`}::text::regclass AND attidentity <> ''`;
  for (const { name } of counters)
    await sql`SELECT setval(pg_get_serial_sequence(${`annals.${table}`}, ${name}), max(${sql(name)})) FROM annals.${sql(table)}`;
}

/** Fills every table or none. False if one has rows already. */
export function loadPostgres(postgres: Postgres, open: (table: string) => AsyncIterable<string>): Promise<boolean> {
  return postgres.lengthy(async (sql) => {
    // This also locks out a process that would begin a log here meanwhile.
    await sql`SELECT FROM annals.ledger FOR UPDATE`;
    if (await hasRows(sql)) return false;
    await sql`DELETE FROM annals.ledger`;
    for (const table of await tablesIn(sql)) await load(sql, table, open(table));
    return true;
  });
}
