import { dropToken, useToken } from '../session/token.ts';
import { memberOf, parseExact } from './exact-json.ts';
import { ApiError } from './failure.ts';
import type { Answer, Body, Method, PathFor, QueryOf } from './types.ts';

type Value = string | number | boolean;

/** What people type is checked by the API, so only the names are checked here. */
type Loose<Fields> = { [Name in keyof Fields]?: Value | readonly Value[] | null };

export interface Request<M extends Method, P extends PathFor<M>> {
  id?: string;
  query?: Loose<QueryOf<M, P>>;
  body?: { [Name in keyof Body<M, P>]?: unknown };
  /** Sent as it is, in place of a body. */
  text?: string;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

export function paramsOf(fields: Loose<Record<string, unknown>>): URLSearchParams {
  return new URLSearchParams(
    Object.entries(fields).flatMap(([name, values]) => [values ?? []].flat().map((value) => [name, String(value)])),
  );
}

export async function send<M extends Method, P extends PathFor<M>>(
  method: M,
  path: P,
  { id = '', query = {}, body, text, headers, signal }: Request<M, P> = {},
): Promise<Response> {
  const { token } = useToken.getState();
  const content = text ?? JSON.stringify(body);
  const request = new Request(`.${path.replace('{id}', encodeURIComponent(id))}?${paramsOf(query)}`, {
    method: method.toUpperCase(),
    headers: { ...headers, authorization: `Bearer ${token}`, ...(content && { 'content-type': 'application/json' }) },
    body: content,
    signal,
  });
  const response = await fetch(request).catch(() => {
    throw new ApiError(0, "Annals can't be reached");
  });
  if (response.ok) return response;
  // A proxy's answer is no problem document.
  const detail = memberOf(await response.json().catch(() => null), 'detail');
  const sentence = typeof detail === 'string' ? detail : `Annals, or a proxy before it, answered ${response.status}`;
  if (response.status === 401 && token === useToken.getState().token) dropToken(sentence);
  throw new ApiError(response.status, sentence);
}

export async function call<M extends Method, P extends PathFor<M>>(
  method: M,
  path: P,
  request?: Request<M, P>,
): Promise<Answer<M, P>> {
  const response = await send(method, path, request);
  const text = await response.text().catch(() => {
    throw new ApiError(0, "Annals' answer broke off");
  });
  return parseExact(text) as Answer<M, P>;
}
