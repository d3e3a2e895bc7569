type StatementRunner = (statement: string, parameters: string[]) => PromiseLike<unknown>;
type UnsafeRunner = (statement: string, parameters: string[], options: { prepare: boolean }) => PromiseLike<unknown>;

/**
 * A Postgres pool, connection or transaction. You can pass one from `pg` or TypeORM, which has `query`, or one from
 * `postgres`, which has `unsafe`. For any other driver, pass a function that runs a statement with parameters such as
 * `$1`.
 */
export type Database = { query: StatementRunner } | { unsafe: UnsafeRunner } | StatementRunner;

/** Returns the outbox table's name, quoted for SQL. Without a schema, the connection's search path finds the table. */
export function quoteOutboxTable(schema: string | undefined): string {
  return schema ? `"${schema.replaceAll('"', '""')}".audit_outbox` : 'audit_outbox';
}

export function toStatementRunner(database: Database): StatementRunner {
  // An instance of `postgres` is also a function, so it is tested for first. Preparing the statement saves a round
  // trip, unless the instance is configured never to prepare.
  if (database && 'unsafe' in database)
    return (statement, parameters) => database.unsafe(statement, parameters, { prepare: true });
  if (database && 'query' in database) return (statement, parameters) => database.query(statement, parameters);
  if (typeof database === 'function') return database;
  throw new TypeError('The outbox needs a database or transaction with query() or unsafe(), or a function');
}

/**
 * Inserts the entries with one statement. `table` must come from `quoteOutboxTable`, because it is put into the SQL as
 * it is.
 */
export async function insertEntries(database: Database, table: string, entries: readonly string[]): Promise<void> {
  const run = toStatementRunner(database);
  const insert = `INSERT INTO ${table} (entry)`;
  if (entries.length > 1)
    await run(`${insert} SELECT json_array_elements_text($1::text::json)`, [JSON.stringify(entries)]);
  else if (entries.length === 1) await run(`${insert} VALUES ($1::text)`, [...entries]);
}
