import { Agent } from 'node:https';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { percentDecode } from '@annals/record';
import { type TlsOptions, unlessAborted } from '@annals/runtime';
import { type ClickHouseClient, ClickHouseLogLevel, type ClickHouseSettings, createClient } from '@clickhouse/client';
import { insertFaultOf, outageOf } from './faults.ts';
import type { TableLayout } from './layout.ts';
import { type SessionParameters, Sessions, type Started } from './sessions.ts';

/** How long a connection may be silent before it counts as stalled. */
const SILENCE_MS = 30_000;
const LONG_SILENCE_MS = 15 * 60_000;

export interface Access {
  /** It holds the credentials. */
  url: string;
  headers?: Record<string, string>;
  tls?: TlsOptions | undefined;
}

export type Bytes = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

export interface InsertOptions {
  /** Lets ClickHouse be silent for minutes. */
  isLong?: boolean;
  /** Names the insert, so that it can be killed. */
  queryId?: string;
  /** Closes its connection. */
  signal?: AbortSignal;
}

/** One address of ClickHouse's HTTP interface. Its calls fail with an `Outage`. */
export class Server {
  /** What a sentence calls it. */
  readonly title: string;
  /** For statements that may be silent for long, such as reads. */
  readonly #patient: ClickHouseClient;
  readonly #client: ClickHouseClient;
  /** A cluster has none, since any of its nodes may answer. */
  readonly #sessions: Sessions | null;

  /** With a `node`, it is that address in place of the URL's. */
  constructor({ url: given, headers = {}, tls }: Access, { name, cluster, settings }: TableLayout, node?: string) {
    const url = new URL(given);
    const { origin, host } = new URL(node ?? given);
    const options = {
      url: origin,
      username: percentDecode(url.username) || (url.searchParams.get('user') ?? 'default'),
      password: percentDecode(url.password) || (url.searchParams.get('password') ?? ''),
      http_headers: headers,
      ...(tls && { http_agent: new Agent({ ...tls, keepAlive: true }) }),
      application: 'annals',
      // With a cap, slow reads could leave no connection for an insert.
      max_open_connections: Number.POSITIVE_INFINITY,
      use_multipart_params_auto: true,
      log: { level: ClickHouseLogLevel.OFF },
      clickhouse_settings: { output_format_json_quote_64bit_integers: 0, ...settings } satisfies ClickHouseSettings,
    };
    this.title = node ? `ClickHouse at ${host}` : 'ClickHouse';
    this.#client = createClient({ ...options, request_timeout: SILENCE_MS });
    this.#patient = createClient({ ...options, request_timeout: LONG_SILENCE_MS });
    this.#sessions = cluster ? null : new Sessions((session_id) => this.#identify(name, session_id));
  }

  select<Row>(query: string, parameters: Record<string, unknown> = {}): Promise<Row[]> {
    return this.#send(async (session) => {
      const clickhouse_settings = { ...session.clickhouse_settings, wait_end_of_query: 1 } as const;
      const request = { ...session, query, query_params: parameters, clickhouse_settings };
      return (await this.#client.query({ ...request, format: 'JSONEachRow' })).json<Row>();
    }).catch(this.#fail);
  }

  async run(query: string, parameters: Record<string, unknown> = {}): Promise<void> {
    await this.#send((session) => this.#client.command({ ...session, query, query_params: parameters })).catch(
      this.#fail,
    );
  }

  /** For a statement that takes as long as it needs. One that changes a table resolves once every part is rewritten. */
  async runToEnd(query: string, parameters: Record<string, unknown>, signal: AbortSignal): Promise<void> {
    const running = this.#send((session) =>
      this.#patient.command({
        ...session,
        query,
        query_params: parameters,
        clickhouse_settings: { ...session.clickhouse_settings, mutations_sync: '2' },
        abort_signal: signal,
      }),
    );
    await unlessAborted(signal, running.catch(this.#fail));
  }

  /** For a query with a short answer that takes as long as it needs. */
  selectToEnd<Row>(query: string, parameters: Record<string, unknown>, signal: AbortSignal): Promise<Row[]> {
    const reading = this.#send(async (session) => {
      const request = { ...session, query, query_params: parameters, abort_signal: signal };
      return (await this.#patient.query({ ...request, format: 'JSONEachRow' })).json<Row>();
    });
    return unlessAborted(signal, reading.catch(this.#fail));
  }

  /** Begins a read whose answer is streamed. Call `release` once all of it has come. It throws ClickHouse's own errors. */
  startRead<T>(send: (client: ClickHouseClient, session: SessionParameters) => Promise<T>): Promise<Started<T>> {
    return this.#start((session) => send(this.#patient, session), true);
  }

  async isGranted(grant: string): Promise<boolean> {
    const answer = this.#send(async (session) => {
      const { stream } = await this.#client.exec({ ...session, query: `CHECK GRANT ${grant}` });
      return text(stream);
    });
    return Number(await answer.catch(this.#fail)) === 1;
  }

  /** Resolves when the data is on disk. Fails with `RowsRefused` if the data itself is at fault. */
  async insert(statement: string, data: Bytes, { isLong, queryId, signal }: InsertOptions = {}): Promise<void> {
    const send = async (session: SessionParameters): Promise<void> => {
      signal?.throwIfAborted();
      const { stream } = await (isLong ? this.#patient : this.#client).exec({
        ...session,
        ...(queryId && { query_id: queryId }),
        ...(signal && { abort_signal: signal }),
        query: statement,
        values: Readable.from(data, { objectMode: false }),
        clickhouse_settings: {
          ...session.clickhouse_settings,
          // Storage groups its own commits, and must know how each ended.
          async_insert: 0,
          wait_end_of_query: 1,
          // Reads collapse duplicates anyway, so an insert needn't look for them.
          optimize_on_insert: 0,
          // A restore that is tried again sends the same blocks, and ClickHouse must not drop them.
          deduplicate_insert: 'disable',
          // A backlog can span more months than the default of 100.
          max_partitions_per_insert_block: '0',
        },
      });
      await finished(stream.resume());
    };
    await this.#send(send, Array.isArray(data)).catch((error: unknown) => {
      throw insertFaultOf(error, this.title);
    });
  }

  async close(): Promise<void> {
    await Promise.all([this.#client.close(), this.#patient.close()]);
  }

  async #start<T>(send: (session: SessionParameters) => Promise<T>, canRepeat: boolean): Promise<Started<T>> {
    return this.#sessions?.start(send, canRepeat) ?? { result: await send({}), release: () => {} };
  }

  async #send<T>(send: (session: SessionParameters) => Promise<T>, canRepeat = true): Promise<T> {
    const { result, release } = await this.#start(send, canRepeat);
    release();
    return result;
  }

  /** Each server gives its table of migrations a UUID of its own, also when a backup is restored there. */
  async #identify(database: string, session_id: string): Promise<string | null> {
    const answer = await this.#client.query({
      session_id,
      query: "SELECT uuid FROM system.tables WHERE database = {database:String} AND name = 'annals_migrations'",
      query_params: { database },
      format: 'JSONEachRow',
    });
    const [table] = await answer.json<{ uuid: string }>();
    return table?.uuid ?? null;
  }

  readonly #fail = (error: unknown): never => {
    throw outageOf(error, this.title);
  };
}
