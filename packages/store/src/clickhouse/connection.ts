import { randomUUID } from 'node:crypto';
import { Agent } from 'node:https';
import { addAbortSignal, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { percentDecode } from '@annals/record';
import { databaseOf, Outage, type Tls, unlessAborted, within } from '@annals/runtime';
import { type ClickHouseClient, ClickHouseLogLevel, createClient } from '@clickhouse/client';
import { type Numbered, pendingMigrations, untilItWorks } from '../migration.ts';
import { insertFaultOf, outageOf, readFaultOf } from './faults.ts';
import { migrations } from './migrations.ts';

/** How long a connection may be silent before it counts as stalled. */
const SILENCE_MS = 30_000;
const READ_SILENCE_MS = 15 * 60_000;
/** ClickHouse should stop a read at its limit and say so. This much later, Annals stops waiting for it. */
const READ_GRACE_MS = 3000;
const PROBE_MS = 4000;

/** A query of retention spells out every legal hold. */
const ANY_LENGTH = {
  max_query_size: `${2 ** 30}`,
  max_ast_elements: `${2 ** 30}`,
  max_expanded_ast_elements: `${2 ** 30}`,
};

export interface ClickHouseTarget {
  url: string;
  headers?: Record<string, string>;
  tls?: Tls | undefined;
}

/** What one read of the log may take. */
export interface ReadLimits {
  /** `null` for as long as it needs. */
  seconds: number | null;
  megabytes: number;
  /** Cancels it, in ClickHouse too. */
  signal: AbortSignal;
  /** Keeps it out of `system.query_log`, for a read that names someone who is to be erased. */
  unlogged?: boolean;
}

/** The way to ClickHouse. Every call waits for the migrations, and fails with an `Outage`. */
export class ClickHouse {
  /** Quoted, for use in SQL. */
  readonly database: string;
  readonly name: string;
  readonly #client: ClickHouseClient;
  /** Reads have connections of their own, which may be silent for longer. */
  readonly #readClient: ClickHouseClient;

  constructor(target: ClickHouseTarget) {
    const url = new URL(target.url);
    this.name = databaseOf(url);
    this.database = `\`${this.name}\``;
    const options = {
      url: url.origin,
      username: percentDecode(url.username) || (url.searchParams.get('user') ?? 'default'),
      password: percentDecode(url.password) || (url.searchParams.get('password') ?? ''),
      http_headers: target.headers ?? {},
      ...(target.tls && { http_agent: new Agent({ ...target.tls, keepAlive: true }) }),
      application: 'annals',
      // With a cap, slow reads could leave no connection for an insert.
      max_open_connections: Number.POSITIVE_INFINITY,
      use_multipart_params_auto: true,
      log: { level: ClickHouseLogLevel.OFF },
    };
    this.#client = createClient({ ...options, request_timeout: SILENCE_MS });
    this.#readClient = createClient({ ...options, request_timeout: READ_SILENCE_MS });
  }

  /** Applies what is missing, and returns the names of those steps. */
  readonly migrate: () => Promise<string[]> = untilItWorks(() =>
    this.#migrate().catch((error: unknown) => Promise.reject(outageOf(error))),
  );

  /** Asks without migrating. */
  async isMigrated(): Promise<boolean> {
    try {
      return (await this.#exists('migrations')) && (await this.#pending()).length === 0;
    } catch (error) {
      throw outageOf(error);
    }
  }

  async select<Row>(query: string, parameters: Record<string, unknown> = {}): Promise<Row[]> {
    await this.migrate();
    return this.#select<Row>(query, parameters).catch((error: unknown) => Promise.reject(outageOf(error)));
  }

  /** Streams an answer. If it breaks off, this throws: it never just ends. */
  async *read<Row>(query: string, parameters: Record<string, unknown>, limits: ReadLimits): AsyncGenerator<Row[]> {
    const { seconds, megabytes } = limits;
    const ended = new AbortController();
    const late = (): void => ended.abort(new Outage('ClickHouse gave no answer in time'));
    const deadline = seconds === null ? undefined : setTimeout(late, seconds * 1000 + READ_GRACE_MS);
    const signal = AbortSignal.any([limits.signal, ended.signal]);
    const queryId = randomUUID();
    const spillAt = `${megabytes * 2 ** 18}`;
    try {
      await unlessAborted(signal, this.migrate());
      const answer = this.#readClient.query({
        query,
        query_id: queryId,
        query_params: parameters,
        format: 'JSONCompactEachRow',
        abort_signal: signal,
        clickhouse_settings: {
          output_format_json_quote_64bit_integers: 0,
          max_execution_time: seconds ?? 0,
          max_memory_usage: `${megabytes * 2 ** 20}`,
          max_bytes_before_external_sort: spillAt,
          max_bytes_before_external_group_by: spillAt,
          max_bytes_ratio_before_external_sort: 0,
          max_bytes_ratio_before_external_group_by: 0,
          // A block is sized by its rows, and a row may be megabytes.
          max_block_size: '8192',
          // A query and its subqueries must see the same rows, or a revision that arrives meanwhile counts twice.
          enable_shared_storage_snapshot_in_query: 1,
          ...ANY_LENGTH,
          ...(limits.unlogged && { log_queries: 0 }),
          // The two together have ClickHouse cancel a query whose connection closes.
          readonly: '2',
          cancel_http_readonly_queries_on_client_close: 1,
        },
      });
      // The client misses a signal that aborts before it has sent the request.
      const stream = answer.then((result) => addAbortSignal(signal, result.stream<Row>()).on('error', () => {}));
      for await (const rows of await unlessAborted(signal, stream))
        yield rows.map((row: { json(): Row }) => row.json());
    } catch (error) {
      if (!signal.aborted) throw readFaultOf(error);
      this.#cancel(queryId);
      throw signal.reason;
    } finally {
      clearTimeout(deadline);
    }
  }

  /** Fails if the table can't be read. */
  checkReadable(): Promise<void> {
    return this.answers(this.select(`SELECT id FROM ${this.database}.audit_events LIMIT 0`));
  }

  async isGranted(grant: string): Promise<boolean> {
    const answer = this.#client.exec({ query: `CHECK GRANT ${grant}` }).then(({ stream }) => text(stream));
    return Number(await answer.catch((error: unknown) => Promise.reject(outageOf(error)))) === 1;
  }

  /** Resolves when the data is on disk. Fails with `RowsRefused` if the data itself is at fault. */
  async insert(statement: string, data: Iterable<Uint8Array>): Promise<void> {
    await this.migrate();
    try {
      const { stream } = await this.#client.exec({
        query: statement,
        values: Readable.from(data, { objectMode: false }),
        clickhouse_settings: {
          // Storage groups its own commits, and must know how each ended.
          async_insert: 0,
          wait_end_of_query: 1,
          // Reads collapse duplicates anyway, so an insert needn't look for them.
          optimize_on_insert: 0,
          // A backlog can span more months than the default of 100.
          max_partitions_per_insert_block: '0',
        },
      });
      await finished(stream.resume());
    } catch (error) {
      throw insertFaultOf(error);
    }
  }

  /** Runs a statement that changes a table, and resolves once every part has been rewritten. */
  async alter(query: string, parameters: Record<string, unknown>, signal: AbortSignal): Promise<void> {
    await this.migrate();
    const clickhouse_settings = { mutations_sync: '2' };
    await unlessAborted(
      signal,
      this.#readClient
        .command({ query, query_params: parameters, clickhouse_settings, abort_signal: signal })
        .catch((error: unknown) => Promise.reject(outageOf(error))),
    );
  }

  /** Fails if the probe does, or is slow. */
  async answers(probe: Promise<unknown>): Promise<void> {
    await within(PROBE_MS, probe, () => new Outage(`ClickHouse gave no answer in ${PROBE_MS / 1000} s`));
  }

  async close(): Promise<void> {
    await Promise.all([this.#client.close(), this.#readClient.close()]);
  }

  /** ClickHouse notices a closed connection only while it reads rows, and not while it sorts or counts them. */
  #cancel(queryId: string): void {
    const query = 'KILL QUERY WHERE query_id = {queryId:String} ASYNC';
    const kill = (): void => void this.#client.command({ query, query_params: { queryId } }).catch(() => {});
    kill();
    // The first may have overtaken the read itself.
    setTimeout(kill, 1000).unref();
  }

  async #select<Row>(query: string, parameters: Record<string, unknown>): Promise<Row[]> {
    const result = await this.#client.query({
      query,
      query_params: parameters,
      format: 'JSONEachRow',
      clickhouse_settings: { output_format_json_quote_64bit_integers: 0, wait_end_of_query: 1 },
    });
    return result.json<Row>();
  }

  async #exists(what: 'database' | 'migrations'): Promise<boolean> {
    const where = {
      database: 'system.databases WHERE name = {name:String}',
      migrations: "system.tables WHERE database = {name:String} AND name = 'migrations'",
    };
    return (await this.#select(`SELECT 1 FROM ${where[what]}`, { name: this.name })).length > 0;
  }

  async #pending(): Promise<Numbered[]> {
    const query = `SELECT max(version) AS version FROM ${this.database}.migrations`;
    const [applied] = await this.#select<{ version: number }>(query, {});
    return pendingMigrations('ClickHouse', migrations(this.database), applied?.version ?? 0);
  }

  async #migrate(): Promise<string[]> {
    const run = (query: string): Promise<unknown> => this.#client.command({ query });
    const table = `${this.database}.migrations`;

    // Looking first lets a user who may not create anything work on a store that is up to date.
    if (!(await this.#exists('database'))) {
      await run(`CREATE DATABASE IF NOT EXISTS ${this.database}`);
    }
    if (!(await this.#exists('migrations'))) {
      await run(`CREATE TABLE IF NOT EXISTS ${table} (version UInt32, name String, applied_at DateTime DEFAULT now())
        ENGINE = ReplacingMergeTree ORDER BY version SETTINGS fsync_after_insert = 1, fsync_part_directory = 1`);
    }
    const pending = await this.#pending();
    for (const { version, name, statements } of pending) {
      for (const statement of statements) await run(statement);
      await this.#client.insert({
        table,
        values: [{ version, name }],
        format: 'JSONEachRow',
        clickhouse_settings: { async_insert: 0 },
      });
    }
    return pending.map(({ name }) => name);
  }
}
