// How the client commands reach a running Annals.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describeError, Outage, StartError } from '@annals/runtime';

const LOCAL_URL = 'http://127.0.0.1:8080';

export type Query = Record<string, string | readonly string[] | undefined>;

interface Page<Item> {
  data: Item[];
  nextCursor: string | null;
}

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
  if (response.ok) return response;
  const { detail, reason } = (await response.json().catch(() => ({}))) as { detail?: string; reason?: string };
  const sentence = `${reason ? `${reason}: ` : ''}${detail ?? `${url.origin} answered ${response.status}`}`;
  throw response.status < 500 ? new StartError(sentence) : new Outage(sentence);
}

export async function get<Answer>(path: string, query: Query = {}): Promise<Answer> {
  return (await (await call(path, query)).json()) as Answer;
}

export async function post<Answer>(path: string, body: unknown): Promise<Answer> {
  const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  return (await (await call(path, {}, init)).json()) as Answer;
}

/** Every item of a list. A page is fetched only when it is needed. */
export async function* itemsOf<Item>(path: string, query: Query): AsyncGenerator<Item> {
  for (let cursor: string | null | undefined; cursor !== null; ) {
    const page: Page<Item> = await get(path, { ...query, limit: '1000', cursor });
    yield* page.data;
    cursor = page.nextCursor;
  }
}
