// How the client commands reach a running Annals.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { LIMITS, parseIfJson } from '@annals/record';
import { backoff, describeError, Outage, pause, StartError } from '@annals/runtime';
import { printable } from './terminal.ts';

const LOCAL_URL = 'http://127.0.0.1:8080';
const PAGE_ITEMS = 1000;
const PATIENCE_MS = 5 * 60_000;

export type Query = Record<string, string | readonly string[] | undefined>;

interface Page<Item> {
  data: Item[];
  nextCursor: string | null;
  hasMore: boolean;
}

interface Problem {
  detail?: string;
  reason?: string;
  /** Which of the messages that were sent it is about. */
  index?: number;
}

/** The server won't do this, however often it is asked. */
export class Refusal extends StartError {
  index: number | undefined;
}

class Busy extends Outage {
  seconds = 0;
}

let hasAnswered = false;

/** An id stays one segment of the path. */
export const pathOf = (collection: string, id: string): string =>
  `${collection}/${encodeURIComponent(id.trim().replace(/^\.*$/, '-'))}`;

const variable = (name: string): string | undefined => process.env[name]?.trim() || undefined;

/** Beside a server on this machine, its own admin token will do. It is never sent to another machine. */
async function tokenFor({ hostname }: URL): Promise<string> {
  let token = variable('ANNALS_TOKEN');
  if (!token && ['127.0.0.1', 'localhost', '[::1]'].includes(hostname)) {
    const file = join(variable('ANNALS_DATA_DIR') ?? '.annals', 'admin-token');
    token = variable('ANNALS_ADMIN_TOKEN') ?? (await readFile(file, 'utf8').catch(() => '')).trim();
  }
  if (!token) throw new StartError('ANNALS_TOKEN must be set');
  if (!/^[\x21-\x7e]+$/.test(token)) throw new StartError('ANNALS_TOKEN must be printable ASCII with no spaces');
  return token;
}

/** A problem becomes an error with the server's own sentence. */
export async function call(path: string, query: Query = {}, init: RequestInit = {}): Promise<Response> {
  const base = variable('ANNALS_URL') ?? LOCAL_URL;
  const url = /^https?:\/\//i.test(base) ? URL.parse(base.replace(/\/+$/, '') + path) : null;
  if (!url) throw new StartError('ANNALS_URL must be a URL that starts with http:// or https://');
  for (const [name, values] of Object.entries(query)) {
    for (const value of [values ?? []].flat()) url.searchParams.append(name, value);
  }
  const headers = { ...init.headers, authorization: `Bearer ${await tokenFor(url)}` };
  const response = await fetch(url, { ...init, headers, redirect: 'error' }).catch((error: unknown) => {
    throw new Outage(`Annals can't be reached at ${url.origin} (${describeError(error)}). Set ANNALS_URL`);
  });
  hasAnswered = true;
  if (response.ok) return response;
  // Ingest answers 422 with its list of rejects, which is no problem.
  if (response.status === 422 && response.headers.get('content-type')?.startsWith('application/json')) return response;
  const { detail, reason, index } = (await response.json().catch(() => ({}))) as Problem;
  const sentence = `${reason ? `${reason}: ` : ''}${detail ?? `${url.origin} answered ${response.status}`}`;
  if (response.status < 500 && response.status !== 429) throw Object.assign(new Refusal(sentence), { index });
  throw Object.assign(new Busy(sentence), { seconds: Number(response.headers.get('retry-after')) || 0 });
}

/** Numbers keep their digits. */
export async function jsonOf<Answer>(response: Response): Promise<Answer> {
  const bytes = await response.bytes().catch((error: unknown) => {
    throw new Outage(`The answer broke off (${describeError(error)})`);
  });
  const answer = parseIfJson(bytes, 'The answer', 2 * LIMITS.depth);
  if (answer === undefined) throw new StartError(`${new URL(response.url).origin} is not Annals. Set ANNALS_URL`);
  return answer as Answer;
}

export async function get<Answer>(path: string, query: Query = {}): Promise<Answer> {
  return jsonOf(await call(path, query));
}

export async function post<Answer>(path: string, body: unknown, method = 'POST'): Promise<Answer> {
  const init = { method, headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  return jsonOf(await call(path, {}, init));
}

/** Repeats work that is safe to repeat through a rate limit or an outage. A server that has never answered isn't waited for. */
export async function patiently<T>(work: () => Promise<T>, notes?: { say(line: string): void }): Promise<T> {
  const deadline = performance.now() + PATIENCE_MS;
  for (let failures = 1; ; failures++) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof Outage) || !hasAnswered || performance.now() > deadline) throw error;
      const line = `Waiting, for ${PATIENCE_MS / 60_000} minutes at most: ${printable(error.message)}`;
      if (failures === 1) notes ? notes.say(line) : console.error(line);
      await pause(Math.max(backoff(failures), error instanceof Busy ? error.seconds * 1000 : 0));
    }
  }
}

/** The pages of a list, up to `most` items. Each is fetched only when it is needed. */
export async function* pagesOf<Item>(
  path: string,
  query: Query,
  most = Number.POSITIVE_INFINITY,
): AsyncGenerator<Page<Item>> {
  let left = most;
  for (let cursor: string | null | undefined; cursor !== null && left > 0; ) {
    const asked = { ...query, limit: String(Math.min(left, PAGE_ITEMS)), cursor };
    const next = (): Promise<Page<Item>> => get(path, asked);
    // Nothing is gained by waiting before the first page.
    const page: Page<Item> = await (cursor ? patiently(next) : next());
    yield page;
    left -= page.data.length;
    cursor = page.nextCursor;
  }
}
