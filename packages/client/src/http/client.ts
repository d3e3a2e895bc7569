import { asText, canonical, type Format, LIMITS, member, parseIfJson } from '@annals/record';
import { toJson } from '../to-json.ts';
import type { IngestResult, ListQuery, Page, Row, Stats, StatsQuery } from './types.ts';

const DEFAULT_TIMEOUT_MS = 60_000;
const LARGEST_PAGE = 1000;

export interface AnnalsClientOptions {
  url: string;
  /** An API key or a JWT, or what gives the current one. */
  token: string | (() => string | Promise<string>);
  /** For each request. 60,000 unless set. */
  timeoutMs?: number | undefined;
}

/** An answer of Annals that is a problem. Its message is the problem's `detail`. */
export class AnnalsError extends Error {
  readonly status: number;
  /** Set if the same request may work later, as after an outage or a rate limit. */
  readonly retryAfterSeconds: number | undefined;

  constructor(message: string, { status, headers }: Response) {
    super(message);
    this.status = status;
    this.retryAfterSeconds = Number(headers.get('retry-after')) || undefined;
  }
}

function searchOf(query: object): URLSearchParams {
  const pairs = Object.entries(query).flatMap(([name, given]) => {
    const values: unknown[] = given === undefined ? [] : [given].flat();
    // Leaving the filter out would give every row.
    if (given === null || (given !== undefined && values.length === 0)) throw new TypeError(`${name} has no value`);
    return values.map((value): [string, string] => [name, value instanceof Date ? value.toISOString() : `${value}`]);
  });
  return new URLSearchParams(pairs);
}

/** Sends to and reads from Annals. A number that a double would round comes back as an `ExactNumber`. */
export class AnnalsClient {
  readonly #options: AnnalsClientOptions;
  readonly #base: URL;

  constructor(options: AnnalsClientOptions) {
    const base = URL.parse(options.url.replace(/\/*$/, '/'));
    if (!base || !/^https?:$/.test(base.protocol)) throw new TypeError('url must start with http:// or https://');
    this.#options = options;
    this.#base = base;
  }

  /** Resolves once the accepted messages are durable. A message that is a string is taken to be JSON already. */
  async ingest(format: Format, messages: object | string | readonly (object | string)[]): Promise<IngestResult> {
    // In JSON, a line break can only be white space.
    const lines = [messages]
      .flat()
      .map((one) => (typeof one === 'string' ? one.replace(/[\r\n]/g, ' ') : canonical(toJson(one))));
    if (lines.length === 0) return { accepted: 0, rejected: [] };
    return this.#call(`v1/ingest/${encodeURIComponent(format)}`, lines.join('\n'));
  }

  /** One page. */
  async events(query: ListQuery = {}): Promise<Page> {
    return this.#call(`v1/events?${searchOf(query)}`);
  }

  /** Every row that matches. A page is fetched when it is needed, and `limit` is its size. */
  async *allEvents(query: ListQuery = {}): AsyncGenerator<Row> {
    for (let cursor: string | null | undefined = query.cursor; cursor !== null; ) {
      const page: Page = await this.events({ limit: LARGEST_PAGE, ...query, cursor });
      yield* page.data;
      cursor = page.nextCursor;
    }
  }

  /** `null` if there is no such row. */
  async event(id: string): Promise<{ data: Row; revisions: Row[] } | null> {
    if (!/^[\da-f-]{36}$/i.test(id)) return null;
    return this.#call<{ data: Row; revisions: Row[] }>(`v1/events/${id}`).catch((error: unknown) =>
      error instanceof AnnalsError && error.status === 404 ? null : Promise.reject(error),
    );
  }

  async stats(query: StatsQuery = {}): Promise<Stats> {
    return this.#call(`v1/stats?${searchOf(query)}`);
  }

  async #call<Answer>(path: string, body?: string): Promise<Answer> {
    const { token, timeoutMs = DEFAULT_TIMEOUT_MS } = this.#options;
    const secret = (typeof token === 'string' ? token : await token()).trim();
    // `fetch` would quote it in its error.
    if (!/^[\x21-\x7e]+$/.test(secret)) throw new TypeError('token must be printable ASCII with no spaces');
    const response = await fetch(new URL(path, this.#base), {
      method: body === undefined ? 'GET' : 'POST',
      headers: {
        authorization: `Bearer ${secret}`,
        ...(body !== undefined && { 'content-type': 'application/x-ndjson' }),
      },
      body,
      redirect: 'error',
      signal: AbortSignal.timeout(timeoutMs),
    });
    const answer = parseIfJson(await response.bytes(), 'The answer', 2 * LIMITS.depth);
    const type = response.headers.get('content-type') ?? '';
    // Ingest answers 422 with its list of rejects, which is no problem.
    if (answer && type.startsWith('application/json') && (response.ok || response.status === 422))
      return answer as Answer;
    const detail = type.startsWith('application/problem+json') ? asText(member(answer, 'detail')) : null;
    if (detail) throw new AnnalsError(detail, response);
    throw new Error(`${this.#base.origin} answered ${response.status}, and not as Annals does`);
  }
}
