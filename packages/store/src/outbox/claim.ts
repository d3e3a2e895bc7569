import { hash } from 'node:crypto';
import type postgres from 'postgres';

export interface Locked {
  id: string;
  bytes: number;
}

export interface OutboxEntry {
  id: string;
  /** Seconds since 1970. */
  createdAt: number;
  body: Buffer;
}

type Known = Pick<OutboxEntry, 'id' | 'body'>;

interface Limits {
  entries: number;
  entryBytes: number;
  seconds: number;
}

/** SQL_ASCII keeps any bytes, and as text one entry that isn't UTF-8 would fail them all. */
const BODY = `convert_to(coalesce(entry::text, ''), CASE getdatabaseencoding() WHEN 'SQL_ASCII' THEN 'SQL_ASCII' ELSE 'UTF8' END)`;

const listOf = (values: readonly string[]): string => `{${values.join(',')}}`;
const idsOf = (entries: readonly { id: string }[]): string => listOf(entries.map(({ id }) => id));

/**
 * Entries that one open transaction has locked. It ends by itself when its time is up, since a transaction that lasted
 * through an outage would stop vacuum in the publisher's whole database.
 */
export class Claim {
  /** Oldest first. */
  locked: readonly Locked[] = [];
  readonly #pool: postgres.Sql;
  readonly #table: string;
  readonly #sql: postgres.ReservedSql;
  readonly #timer: NodeJS.Timeout;
  #steps: Promise<unknown> = Promise.resolve();
  #ending: Promise<void> | null = null;

  /** `table` is written into SQL as it is. */
  static async open(pool: postgres.Sql, table: string, { entries, entryBytes, seconds }: Limits): Promise<Claim> {
    const claim = new Claim(pool, table, await pool.reserve(), seconds);
    // With these, Postgres frees the entries of a process that has frozen or been cut off.
    await claim.#run(`BEGIN ISOLATION LEVEL READ COMMITTED;
      SET LOCAL idle_in_transaction_session_timeout = ${seconds * 2000}; SET LOCAL tcp_user_timeout = ${seconds * 2000}`);
    claim.locked = await claim.#run<Locked>(`
      SELECT id::bigint, coalesce(octet_length(entry::text), 0) AS bytes FROM ${table}
      WHERE coalesce(octet_length(entry::text), 0) <= ${entryBytes}
      ORDER BY audit_outbox.id LIMIT ${entries} FOR UPDATE SKIP LOCKED`);
    return claim;
  }

  private constructor(pool: postgres.Sql, table: string, sql: postgres.ReservedSql, seconds: number) {
    this.#pool = pool;
    this.#table = table;
    this.#sql = sql;
    this.#timer = setTimeout(() => this.end().catch(() => {}), seconds * 1000).unref();
  }

  get isOpen(): boolean {
    return this.#ending === null;
  }

  /** Gives nothing once the claim has ended. */
  async read(some: readonly Locked[]): Promise<OutboxEntry[]> {
    if (!this.isOpen) return [];
    return this.#run<OutboxEntry>(`
      SELECT id::bigint, date_part('epoch', created_at) AS "createdAt", ${BODY} AS body
      FROM ${this.#table} WHERE id = ANY('${idsOf(some)}'::bigint[]) ORDER BY 1`);
  }

  /** While the claim is open, they are gone when it ends. */
  async remove(entries: readonly Known[]): Promise<void> {
    const ids = idsOf(entries);
    if (this.isOpen) {
      await this.#run(`DELETE FROM ${this.#table} WHERE id = ANY('${ids}'::bigint[])`);
      return;
    }
    // Another process may have them by now. And after a failover or an UPDATE, an id may hold what was never stored.
    const digests = listOf(entries.map(({ body }) => hash('sha256', body)));
    await this.#pool.unsafe(
      `DELETE FROM ${this.#table} WHERE id = ANY(ARRAY(
        SELECT id FROM ${this.#table} WHERE id = ANY($1::text::bigint[])
          AND (id, encode(sha256(${BODY}), 'hex')) IN (SELECT * FROM unnest($1::text::bigint[], $2::text::text[]))
        FOR UPDATE SKIP LOCKED))`,
      [ids, digests],
    );
  }

  /** Commits what was removed, and frees the rest. */
  end(): Promise<void> {
    clearTimeout(this.#timer);
    this.#ending ??= this.#steps
      .then(async () => void (await this.#sql.unsafe('COMMIT')))
      .finally(() => this.#sql.release());
    return this.#ending;
  }

  /**
   * One statement at a time, so that none comes after the commit. One that fails has aborted the transaction.
   * Their numbers are written in: with parameters a statement is several messages, and between those no timeout runs.
   */
  #run<Row extends object>(statement: string): Promise<Row[]> {
    const result = this.#steps.then(() => this.#sql.unsafe<Row[]>(statement));
    this.#steps = result.catch(() => void this.end().catch(() => {}));
    return result;
  }
}
