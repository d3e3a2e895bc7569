// A CloudEvent's data as JSON, whichever way it was carried.
import { MIMEType } from 'node:util';
import { decodeIfText, isObject, type Json, parseIfJson, parseJson, Rejected } from '@annals/record';

const JSON_TYPE = /^\s*[\w.+-]+\/(?:[\w.+-]+\+)?json\s*(?:;|$)/i;
const TEXT_TYPE =
  /^\s*(?:text\/[\w.+-]+|application\/(?:[\w.+-]+\+)?(?:xml|yaml|x-yaml|x-www-form-urlencoded))\s*(?:;|$)/i;

/** Text that can't be decoded is refused. As base64 it would be stored without having been searched for secrets. */
function decodeText(bytes: Uint8Array, contentType: string, what: string): string {
  try {
    const charset = new MIMEType(contentType).params.get('charset') ?? 'utf-8';
    return new TextDecoder(charset, { fatal: true }).decode(bytes);
  } catch {
    throw new Rejected(
      'invalid_message',
      `${what} is not text in the charset of its content type, which is UTF-8 unless named`,
    );
  }
}

/** Data that came as bytes. JSON is parsed, other text is kept as text, and only binary data stays in base64. */
export function dataFromBytes(bytes: Uint8Array, contentType: string | null, what: string): Json {
  if (bytes.length === 0) return null;
  if (contentType && JSON_TYPE.test(contentType)) return parseJson(bytes, what);
  if (contentType && TEXT_TYPE.test(contentType)) return decodeText(bytes, contentType, what);
  const parsed = contentType ? undefined : parseIfJson(bytes, what);
  if (parsed !== undefined) return parsed;
  return decodeIfText(bytes) ?? { base64: Buffer.from(bytes).toString('base64') };
}

/** What a string holds, if a publisher has serialised an object before handing it to its CloudEvents library. */
function objectInString(data: Json): Json | undefined {
  if (typeof data !== 'string' || !/^\s*[{[]/.test(data)) return undefined;
  const inner = parseIfJson(Buffer.from(data), 'data');
  return isObject(inner) || Array.isArray(inner) ? inner : undefined;
}

/**
 * What to store as the payload, and what to read facts from. A string of JSON is stored parsed if its content type says
 * that it is JSON. With no content type it is stored as it came, and its facts are still read.
 */
export function interpretData(data: Json, contentType: string | null): { payload: Json; facts: Json } {
  const isJson = contentType !== null && JSON_TYPE.test(contentType);
  const facts = (isJson || contentType === null ? objectInString(data) : undefined) ?? data;
  return { payload: isJson ? facts : data, facts };
}
