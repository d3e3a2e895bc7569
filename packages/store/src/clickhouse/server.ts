import { Agent } from 'node:https';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { percentDecode } from '@annals/record';
import { type Tls, unlessAborted } from '@annals/runtime';
import { type ClickHouseClient, ClickHouseLogLevel, type ClickHouseSettings, createClient } from '@clickhouse/client';
import { insertFaultOf, outageOf } from './faults.ts';

/** How long a connection may be silent before it counts as stalled. */
const SILENCE_MS = 30_000;
const LONG_SILENCE_MS = 15 * 60_000;

export interface Access {
  /** It holds the credentials. */
  url: string;
  headers?: Record<string, string>;
  tls?: Tls | undefined;
}

export type Bytes = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** One address of ClickHouse's HTTP interface. Its calls fail with an `Outage`. */
export class Server {
  /** What a sentence calls it. */
  readonly title: string;
  /** For statements that may be silent for long, such as reads. */
  readonly patient: ClickHouseClient;
  readonly #client: ClickHouseClient;

  /** With a `node`, it is that address in place of the URL's. */
  constructor({ url: given, headers = {}, tls }: Access, settings: ClickHouseSettings, node?: string) {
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
    this.patient = createClient({ ...options, request_timeout: LONG_SILENCE_MS });
  }

  select<Row>(query: string, parameters: Record<string, unknown> = {}): Promise<Row[]> {
    return this.#client
      .query({ query, query_params: parameters, format: 'JSONEachRow', clickhouse_settings: { wait_end_of_query: 1 } })
      .then((result) => result.json<Row>())
      .catch(this.#fail);
  }

  async run(query: string, parameters: Record<string, unknown> = {}): Promise<void> {
    await this.#client.command({ query, query_params: parameters }).catch(this.#fail);
  }

  /** For a statement that takes as long as it needs. One that changes a table resolves once every part is rewritten. */
  async runToEnd(query: string, parameters: Record<string, unknown>, signal: AbortSignal): Promise<void> {
    const clickhouse_settings = { mutations_sync: '2' };
    const running = this.patient.command({
      query,
      query_params: parameters,
      clickhouse_settings,
      abort_signal: signal,
    });
    await unlessAborted(signal, running.catch(this.#fail));
  }

  async isGranted(grant: string): Promise<boolean> {
    const answer = this.#client.exec({ query: `CHECK GRANT ${grant}` }).then(({ stream }) => text(stream));
    return Number(await answer.catch(this.#fail)) === 1;
  }

  /** Resolves when the data is on disk. Fails with `RowsRefused` if the data itself is at fault. */
  async insert(statement: string, data: Bytes, { isLong } = { isLong: false }): Promise<void> {
    try {
      const { stream } = await (isLong ? this.patient : this.#client).exec({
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
      throw insertFaultOf(error, this.title);
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.#client.close(), this.patient.close()]);
  }

  readonly #fail = (error: unknown): never => {
    throw outageOf(error, this.title);
  };
}
