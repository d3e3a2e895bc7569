import { randomUUID } from 'node:crypto';
import { addAbortSignal } from 'node:stream';
import { getDatabaseName, getTlsOptions, Outage, type Settings, unlessAborted, within } from '@annals/runtime';
import type { ClickHouseSettings } from '@clickhouse/client';
import { untilItWorks } from '../migration.ts';
import { readFaultOf } from './faults.ts';
import { type Cluster, TableLayout } from './layout.ts';
import { SHARDED_TABLES } from './migrations.ts';
import { Schema } from './schema.ts';
import { type Access, type Bytes, Server } from './server.ts';

/** ClickHouse should stop a read at its limit and say so. This much later, Annals stops waiting for it. */
const READ_GRACE_MS = 3000;
const PROBE_MS = 4000;

/** A query of retention spells out every legal hold. */
const ANY_LENGTH = {
  max_query_size: `${2 ** 30}`,
  max_ast_elements: `${2 ** 30}`,
  max_expanded_ast_elements: `${2 ** 30}`,
};

export interface ClickHouseTarget extends Access {
  cluster?: Cluster | undefined;
}

/** The ClickHouse that the settings name, if any. */
export function clickhouseTarget(settings: Settings): ClickHouseTarget | undefined {
  const { ANNALS_CLICKHOUSE_URL: url, ANNALS_CLICKHOUSE_CLUSTER: name, ANNALS_CLICKHOUSE_NODES: nodes } = settings;
  const cluster = name && nodes ? { name, nodes, isReplicated: settings.ANNALS_CLICKHOUSE_REPLICATED } : undefined;
  return url ? { url, tls: getTlsOptions('CLICKHOUSE', settings), cluster } : undefined;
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
  /** Has every replica catch up first, for a read in which a row that is absent counts as lost. */
  catchesUp?: boolean;
  /** Lets a subquery see every shard. Otherwise it sees one, which has all versions of each of its rows. */
  crossesShards?: boolean;
}

function settingsFor({ seconds, megabytes, unlogged, crossesShards }: ReadLimits): ClickHouseSettings {
  const spillAt = `${megabytes * 2 ** 18}`;
  return {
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
    distributed_product_mode: crossesShards ? 'global' : 'local',
    ...ANY_LENGTH,
    ...(unlogged && { log_queries: 0 }),
    // The two together have ClickHouse cancel a query whose connection closes.
    readonly: '2',
    cancel_http_readonly_queries_on_client_close: 1,
  };
}

/** The way to ClickHouse. Every call waits for the migrations, and fails with an `Outage`. */
export class ClickHouse {
  /** Quoted, for use in SQL. */
  readonly database: string;
  readonly layout: TableLayout;
  readonly schema: Schema;
  /** Every read and write waits for this, and fails if it does. */
  guard: () => Promise<void> = async () => {};
  readonly #entry: Server;
  readonly #nodes: readonly Server[];

  constructor(target: ClickHouseTarget) {
    this.layout = new TableLayout(getDatabaseName(new URL(target.url)), target.cluster);
    this.database = this.layout.database;
    this.#entry = new Server(target, this.layout);
    this.#nodes = target.cluster?.nodes.map((node) => new Server(target, this.layout, node)) ?? [this.#entry];
    this.schema = new Schema(this.layout, this.#nodes);
  }

  /** Applies what is missing, and returns the names of those steps. */
  readonly migrate: () => Promise<string[]> = untilItWorks(() => this.schema.migrate());

  /** Asks without migrating. */
  isMigrated(): Promise<boolean> {
    return this.schema.isCurrent();
  }

  /** The server that `ANNALS_CLICKHOUSE_URL` names, which on a cluster speaks for all shards. */
  async entry(): Promise<Server> {
    await this.migrate();
    await this.guard();
    return this.#entry;
  }

  /** The same, for the guard's own use. */
  async unguarded(): Promise<Server> {
    await this.migrate();
    return this.#entry;
  }

  /** For what a `Distributed` table doesn't pass on. It needs every node. */
  async onEachNode<T>(work: (node: Server) => Promise<T>): Promise<T[]> {
    await this.entry();
    return Promise.all(this.#nodes.map(work));
  }

  async select<Row>(query: string, parameters: Record<string, unknown> = {}): Promise<Row[]> {
    return (await this.entry()).select<Row>(query, parameters);
  }

  /** Resolves when the data is on disk. Fails with `RowsRefused` if the data itself is at fault. */
  async insert(statement: string, data: Bytes): Promise<void> {
    await (await this.entry()).insert(statement, data);
  }

  /** Streams an answer. If it breaks off, this throws: it never just ends. */
  async *read<Row>(query: string, parameters: Record<string, unknown>, limits: ReadLimits): AsyncGenerator<Row[]> {
    const { seconds } = limits;
    const ended = new AbortController();
    const late = (): void => ended.abort(new Outage('ClickHouse gave no answer in time'));
    const deadline = seconds === null ? undefined : setTimeout(late, seconds * 1000 + READ_GRACE_MS);
    const signal = AbortSignal.any([limits.signal, ended.signal]);
    const queryId = randomUUID();
    try {
      const server = await unlessAborted(signal, this.entry());
      if (limits.catchesUp) await this.catchUp(signal);
      const started = server.startRead(async (client, session) => {
        signal.throwIfAborted();
        const answer = await client.query({
          ...session,
          query,
          query_id: queryId,
          query_params: parameters,
          format: 'JSONCompactEachRow',
          abort_signal: signal,
          clickhouse_settings: { ...session.clickhouse_settings, ...settingsFor(limits) },
        });
        // The client misses a signal that aborts before it has sent the request.
        return addAbortSignal(signal, answer.stream<Row>()).on('error', () => {});
      });
      const { result: stream, release } = await unlessAborted(signal, started);
      for await (const rows of stream) yield rows.map((row: { json(): Row }) => row.json());
      release();
    } catch (error) {
      if (!signal.aborted) throw readFaultOf(error);
      this.#cancel(queryId);
      throw signal.reason;
    } finally {
      clearTimeout(deadline);
    }
  }

  /** Resolves once each replica has all that was written before. */
  async catchUp(signal: AbortSignal): Promise<void> {
    if (!this.layout.cluster?.isReplicated) return;
    const statements = SHARDED_TABLES.map((table) => `SYSTEM SYNC REPLICA ${this.layout.local(table)} LIGHTWEIGHT`);
    await this.onEachNode((node) => Promise.all(statements.map((statement) => node.runToEnd(statement, {}, signal))));
  }

  /** Fails if the table can't be read, on any shard. */
  checkReadable(): Promise<void> {
    return this.answers(this.select(`SELECT count() FROM ${this.database}.audit_events`));
  }

  /** Fails if the probe does, or is slow. */
  async answers(probe: Promise<unknown>): Promise<void> {
    await within(PROBE_MS, probe, () => new Outage(`ClickHouse gave no answer in ${PROBE_MS / 1000} s`));
  }

  async close(): Promise<void> {
    await Promise.all([...new Set([this.#entry, ...this.#nodes])].map((server) => server.close()));
  }

  /** ClickHouse notices a closed connection only while it reads rows, and not while it sorts or counts them. */
  #cancel(queryId: string): void {
    const kill = (): void => {
      // Behind a load balancer, any node may have it.
      for (const node of this.#nodes)
        node.run('KILL QUERY WHERE query_id = {queryId:String} ASYNC', { queryId }).catch(() => {});
    };
    kill();
    // The first may have overtaken the read itself.
    setTimeout(kill, 1000).unref();
  }
}
