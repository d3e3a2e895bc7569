type Run = (statement: string, parameters: string[]) => PromiseLike<unknown>;
type Unsafe = (statement: string, parameters: string[], options: { prepare: boolean }) => PromiseLike<unknown>;

/**
 * A pool, connection or transaction: of `pg` or TypeORM (`query`), or of `postgres` (`unsafe`).
 * For any other driver, a function that runs a statement with `$1` in it.
 */
export type Database = { query: Run } | { unsafe: Unsafe } | Run;

/** The outbox's name as SQL. Without a schema, the connection's search path finds it. */
export function tableIn(schema: string | undefined): string {
  return schema ? `"${schema.replaceAll('"', '""')}".audit_outbox` : 'audit_outbox';
}

export function runnerOf(database: Database): Run {
  // An instance of `postgres` is a function too. Preparing saves it a round trip, unless it is set never to.
  if (database && 'unsafe' in database)
    return (statement, parameters) => database.unsafe(statement, parameters, { prepare: true });
  if (database && 'query' in database) return (statement, parameters) => database.query(statement, parameters);
  if (typeof database === 'function') return database;
  throw new TypeError('The outbox needs a database or transaction with query() or unsafe(), or a function');
}

/** `table` comes from `tableIn`. */
export async function insertEntries(database: Database, table: string, entries: readonly string[]): Promise<void> {
  const run = runnerOf(database);
  const insert = `INSERT INTO ${table} (entry)`;
  if (entries.length > 1)
    await run(`${insert} SELECT json_array_elements_text($1::text::json)`, [JSON.stringify(entries)]);
  else if (entries.length === 1) await run(`${insert} VALUES ($1::text)`, [...entries]);
}
