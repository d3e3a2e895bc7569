// Converts a CloudEvent's data to JSON, whether it arrived as JSON, as base64 or as the body of a binary-mode message.
import { MIMEType } from 'node:util';
import { decodeIfText, isObject, type Json, parseIfJson, parseJson, Rejected } from '@annals/record';

const JSON_TYPE = /^\s*[\w.+-]+\/(?:[\w.+-]+\+)?json\s*(?:;|$)/i;
const TEXT_TYPE =
  /^\s*(?:text\/[\w.+-]+|application\/(?:[\w.+-]+\+)?(?:xml|yaml|x-yaml|x-www-form-urlencoded))\s*(?:;|$)/i;

/** Rejects text that can't be decoded. Falling back to base64 would store the text without searching it for secrets. */
function decodeText(bytes: Uint8Array, contentType: string, description: string): string {
  try {
    const charset = new MIMEType(contentType).params.get('charset') ?? 'utf-8';
    return new TextDecoder(charset, { fatal: true }).decode(bytes);
  } catch {
    throw new Rejected(
      'invalid_message',
      `${description} is not text in the charset of its content type, which is UTF-8 unless named`,
    );
  }
}

/**
 * Decodes data that arrived as bytes. JSON is parsed, other text becomes a string, and only binary data is kept as
 * base64. `description` names the data in a rejection's message.
 */
export function decodeData(bytes: Uint8Array, contentType: string | null, description: string): Json {
  if (bytes.length === 0) return null;
  if (contentType && JSON_TYPE.test(contentType)) return parseJson(bytes, description);
  if (contentType && TEXT_TYPE.test(contentType)) return decodeText(bytes, contentType, description);
  const parsed = contentType ? undefined : parseIfJson(bytes, description);
  if (parsed !== undefined) return parsed;
  return decodeIfText(bytes) ?? { base64: Buffer.from(bytes).toString('base64') };
}

/**
 * Some publishers serialise their data before they pass it to a CloudEvents library. Returns the object or array inside
 * such a string, or `undefined` for any other data.
 */
function parseEmbeddedJson(data: Json): Json | undefined {
  if (typeof data !== 'string' || !/^\s*[{[]/.test(data)) return undefined;
  const inner = parseIfJson(Buffer.from(data), 'data');
  return isObject(inner) || Array.isArray(inner) ? inner : undefined;
}

/**
 * Returns the value to store as the payload, and the value to read facts from. The two differ only for a string of JSON
 * with no content type: the string is stored as it arrived, but facts are read from the parsed JSON. If the content
 * type says JSON, the parsed JSON is stored too.
 */
export function interpretData(data: Json, contentType: string | null): { payload: Json; factSource: Json } {
  const isJson = contentType !== null && JSON_TYPE.test(contentType);
  const factSource = (isJson || contentType === null ? parseEmbeddedJson(data) : undefined) ?? data;
  return { payload: isJson ? factSource : data, factSource };
}
