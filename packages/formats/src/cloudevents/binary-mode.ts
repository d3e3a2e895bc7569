import type { Message } from '@annals/record';
import { type Json, type JsonObject, parseIfJson, parseJson, percentDecode } from '@annals/record';

const JSON_MEDIA_TYPE = /^\s*[\w.+-]+\/(?:[\w.+-]+\+)?json\s*(?:;|$)/i;

export const isJsonType = (contentType: Json | undefined): boolean =>
  typeof contentType === 'string' && JSON_MEDIA_TYPE.test(contentType);

export const isBinaryMode = ({ headers }: Pick<Message, 'headers'>): boolean =>
  headers?.['ce-specversion'] !== undefined;

function dataOf(body: Uint8Array, contentType: Json | undefined): Json {
  if (body.length === 0) return null;
  if (isJsonType(contentType)) return parseJson(body, 'The body');
  const parsed = contentType ? undefined : parseIfJson(body, 'The body');
  return parsed === undefined ? { base64: Buffer.from(body).toString('base64') } : parsed;
}

/** The event that a binary-mode message carries, as structured mode would have written it. */
export function fromBinaryMode({ headers = {}, body }: Message): JsonObject {
  const event: JsonObject = Object.fromEntries(
    Object.entries(headers)
      .filter(([name]) => name.startsWith('ce-') && name !== 'ce-data_base64')
      .map(([name, value]) => [name.slice('ce-'.length), percentDecode(value)]),
  );
  if (headers['content-type']) event.datacontenttype ??= headers['content-type'];
  event.data = dataOf(body, event.datacontenttype);
  return event;
}
