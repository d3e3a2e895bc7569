// PGlite has no background processes, so this does the work of Postgres' checkpointer and of autovacuum.
import type { PGlite } from '@electric-sql/pglite';
import { protocol } from '@electric-sql/pglite';

/** A round of maintenance begins after this long, or after this much WAL, whichever comes first. */
export const ROUND_INTERVAL_MS = 60_000;
const ROUND_INTERVAL_WAL_BYTES = 32 * 2 ** 20;

/** Selects a `VACUUM` or `ANALYZE` statement for each table that autovacuum would pick with its default thresholds. */
const SELECT_DUE_STATEMENTS = `
  SELECT CASE WHEN NOT needs_vacuum THEN 'ANALYZE ' WHEN needs_analyze THEN 'VACUUM ANALYZE ' ELSE 'VACUUM ' END || name
  FROM (
    SELECT relid::regclass::text AS name,
      n_dead_tup > 50 + 0.2 * reltuples OR n_ins_since_vacuum > 1000 + 0.2 * reltuples
        OR age(relfrozenxid) > 200000000 AS needs_vacuum,
      n_mod_since_analyze > 50 + 0.1 * reltuples AND relkind = 'r' AND relid <> 'pg_statistic'::regclass AS needs_analyze
    FROM pg_stat_all_tables JOIN pg_class ON pg_class.oid = relid WHERE relkind IN ('r', 't')
  ) AS tables
  WHERE needs_vacuum OR needs_analyze`;

export class Maintenance {
  readonly #db: PGlite;
  readonly #walBytesWritten: () => number;
  #lastRound = { at: performance.now(), walBytes: 0 };
  #statementsLeft: string[] = [];

  constructor(db: PGlite, walBytesWritten: () => number) {
    this.#db = db;
    this.#walBytesWritten = walBytesWritten;
  }

  /**
   * Runs the next statement that is due, if there is one. Clients are blocked meanwhile, so a step covers only one
   * table. The caller must hold the session, with no transaction open. A failed statement is retried in the next round.
   */
  async step(): Promise<void> {
    const statement = this.#statementsLeft.shift();
    if (statement) await this.#run(statement);
    else if (this.#isRoundDue()) await this.#beginRound();
  }

  #isRoundDue(): boolean {
    const { at, walBytes } = this.#lastRound;
    return (
      performance.now() - at >= ROUND_INTERVAL_MS || this.#walBytesWritten() - walBytes >= ROUND_INTERVAL_WAL_BYTES
    );
  }

  async #beginRound(): Promise<void> {
    this.#lastRound = { at: performance.now(), walBytes: this.#walBytesWritten() };
    // The session delays publishing its latest table statistics unless it is told to flush them.
    await this.#run('SELECT pg_stat_force_next_flush()');
    this.#statementsLeft = await this.#run(SELECT_DUE_STATEMENTS);
    await this.#run('CHECKPOINT');
  }

  /** Returns the first column of each row. `db.query` would wait for the session, which the caller already holds. */
  async #run(statement: string): Promise<string[]> {
    const { messages } = await this.#db.execProtocol(protocol.serialize.query(statement));
    return messages.flatMap((message) =>
      message instanceof protocol.messages.DataRowMessage ? (message.fields[0] ?? []) : [],
    );
  }
}
