type Run = (statement: string, parameters: string[]) => PromiseLike<unknown>;
type Unsafe = (statement: string, parameters: string[], options: { prepare: boolean }) => PromiseLike<unknown>;

/**
 * A pool, connection or transaction: of `pg` or TypeORM (`query`), or of `postgres` (`unsafe`).
 * For any other driver, a function that runs a statement with `$1` in it.
 */
export type Database = { query: Run } | { unsafe: Unsafe } | Run;

const INSERT_ONE = 'INSERT INTO audit_outbox (entry) VALUES ($1::text)';
const INSERT_MANY = 'INSERT INTO audit_outbox (entry) SELECT json_array_elements_text($1::text::json)';

export function runnerOf(database: Database): Run {
  // An instance of `postgres` is a function too. Preparing saves it a round trip, unless it is set never to.
  if (database && 'unsafe' in database)
    return (statement, parameters) => database.unsafe(statement, parameters, { prepare: true });
  if (database && 'query' in database) return (statement, parameters) => database.query(statement, parameters);
  if (typeof database === 'function') return database;
  throw new TypeError('The outbox needs a database or transaction with query() or unsafe(), or a function');
}

export async function insertEntries(database: Database, entries: readonly string[]): Promise<void> {
  const run = runnerOf(database);
  if (entries.length > 1) await run(INSERT_MANY, [JSON.stringify(entries)]);
  else if (entries.length === 1) await run(INSERT_ONE, [...entries]);
}
