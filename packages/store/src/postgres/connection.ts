import { getErrorCode, Outage, StartError, type TlsOptions, within } from '@annals/runtime';
import postgres from 'postgres';
import { type Numbered, pendingMigrations, untilItWorks } from '../migration.ts';
import { DRIVER_OPTIONS, outagesOf } from './driver.ts';
import { MIGRATIONS } from './migrations.ts';

const STALLED_MS = 30_000;
const PROBE_MS = 4000;
const MIN_VERSION = 14;
const READ_ONLY = '25006';
/** Any number that no other user of the database would pick: "annals" in ASCII. */
const MIGRATION_LOCK = 0x616e6e616c73;

export type PostgresTarget = { url: string; tls?: TlsOptions | undefined } | { socketFolder: string };
export type Transaction = postgres.TransactionSql;
/** A piece of SQL, to be set into another. */
export type Fragment = postgres.PendingQuery<postgres.Row[]>;

const outageOf = outagesOf('Postgres', 'ANNALS_POSTGRES_URL', { '42P01': 'lacks a table of the schema annals' });

function connect(target: PostgresTarget): postgres.Sql {
  if ('url' in target)
    return postgres(target.url, { ...DRIVER_OPTIONS, max: 6, ...(target.tls && { ssl: target.tls }) });
  // Everything is stated, or the PG* variables of the user's shell would apply.
  const path = `${target.socketFolder}/.s.PGSQL.5432`;
  return postgres({ ...DRIVER_OPTIONS, path, user: 'postgres', database: 'postgres', ssl: false, max: 1 });
}

async function checkVersion(sql: Transaction): Promise<void> {
  const [server] = await sql`SELECT current_setting('server_version_num')::integer / 10000 AS version`;
  if (server?.version < MIN_VERSION)
    throw new StartError(`Postgres has version ${server?.version}, and Annals needs ${MIN_VERSION} or later`);
}

async function pendingIn(sql: Transaction, upTo: number | undefined): Promise<Numbered[]> {
  const [applied] = await sql`SELECT max(version) AS version FROM annals.migrations`;
  return pendingMigrations('Postgres', MIGRATIONS, applied?.version ?? 0, upTo);
}

/** The way to Postgres. Every call waits for the migrations, and fails with an `Outage`. */
export class Postgres {
  /** The version that `migrate` stops at, if not the newest. */
  upTo: number | undefined;
  /** Every transaction waits for this, and fails if it does. */
  guard: () => Promise<void> = async () => {};
  readonly #target: PostgresTarget;
  #sql: postgres.Sql;

  constructor(target: PostgresTarget) {
    this.#target = target;
    this.#sql = connect(target);
  }

  get isEmbedded(): boolean {
    return !('url' in this.#target);
  }

  /** Applies what is missing, and returns the names of those steps. */
  readonly migrate: () => Promise<string[]> = untilItWorks(() =>
    this.#begin(async (sql) => {
      await checkVersion(sql);
      await sql`SELECT pg_advisory_xact_lock(${MIGRATION_LOCK}::bigint)`;
      // Looking first lets a user who may not create anything work on a store that is up to date.
      const [has] = await sql`SELECT to_regnamespace('annals') AS schema, to_regclass('annals.migrations') AS table`;
      if (!has?.schema) await sql`CREATE SCHEMA IF NOT EXISTS annals`;
      if (!has?.table) {
        await sql`CREATE TABLE IF NOT EXISTS annals.migrations (
          version integer PRIMARY KEY, name text NOT NULL, applied_at timestamptz NOT NULL DEFAULT now())`;
      }
      const pending = await pendingIn(sql, this.upTo);
      for (const { version, name, statements } of pending) {
        for (const statement of statements) await sql.unsafe(statement);
        await sql`INSERT INTO annals.migrations (version, name) VALUES (${version}, ${name})`;
      }
      return pending.map(({ name }) => name);
    }),
  );

  /** Asks without migrating. */
  isMigrated(): Promise<boolean> {
    return this.#begin(async (sql) => {
      await checkVersion(sql);
      const [has] = await sql`SELECT to_regclass('annals.migrations') AS table`;
      return Boolean(has?.table) && (await pendingIn(sql, this.upTo)).length === 0;
    });
  }

  /**
   * Everything runs in a transaction: outside one, PGlite mixes the protocol messages of its clients.
   * It serves no one else meanwhile, so `work` must wait for nothing but its own statements.
   */
  async transaction<T>(work: (sql: Transaction) => Promise<T>): Promise<T> {
    await this.migrate();
    await this.guard();
    return this.#begin(work);
  }

  /** The same, for the guard's own use. */
  async unguarded<T>(work: (sql: Transaction) => Promise<T>): Promise<T> {
    await this.migrate();
    return this.#begin(work);
  }

  /** For work that takes a lock which others need. If this process freezes or is cut off, the server frees it. */
  locking<T>(work: (sql: Transaction) => Promise<T>): Promise<T> {
    return this.transaction(async (sql) => {
      // PGlite's one session is everyone's, so it must never be ended.
      if (!this.isEmbedded) await sql`SET LOCAL idle_in_transaction_session_timeout = '10s'`;
      return work(sql);
    });
  }

  /** For a backup or a restore, which takes as long as it needs. PGlite's other callers wait that long. */
  async lengthy<T>(work: (sql: Transaction) => Promise<T>): Promise<T> {
    await this.migrate();
    return this.#begin(work, 2 ** 31 - 1);
  }

  /** Fails if the probe does, or is slow. */
  async answers(probe: (sql: Transaction) => Promise<unknown> = (sql) => sql`SELECT 1`): Promise<void> {
    await within(
      PROBE_MS,
      this.transaction(probe),
      () => new Outage(`Postgres gave no answer in ${PROBE_MS / 1000} s`),
    );
  }

  close(): Promise<void> {
    return this.#sql.end({ timeout: 1 });
  }

  async #begin<T>(work: (sql: Transaction) => Promise<T>, patienceMs = STALLED_MS): Promise<T> {
    const pool = this.#sql;
    try {
      const { result } = await within(
        patienceMs,
        // Whatever the server's default: who has waited for a lock must see what its holder wrote.
        pool.begin('isolation level read committed', async (sql) => ({ result: await work(sql) })),
        () => this.#abandon(pool),
      );
      return result;
    } catch (error) {
      // After a failover, the pool's connections still lead to the old primary.
      if (getErrorCode(error) === READ_ONLY) this.#replace(pool, STALLED_MS / 1000);
      throw outageOf(error);
    }
  }

  /** The driver would wait on a silent connection for ever, so the pool is replaced. */
  #abandon(pool: postgres.Sql): Outage {
    this.#replace(pool, 0);
    return new Outage(`Postgres gave no answer in ${STALLED_MS / 1000} s`);
  }

  /** The old pool's transactions get this many seconds to end. */
  #replace(pool: postgres.Sql, seconds: number): void {
    if (this.#sql !== pool) return;
    this.#sql = connect(this.#target);
    void pool.end({ timeout: seconds });
  }
}
