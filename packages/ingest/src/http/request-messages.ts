import type { IncomingHttpHeaders } from 'node:http';
import { isBinaryMode, pickCloudEventHeaders } from '@annals/formats';
import { type Format, type RawMessage, splitArray, splitLines, trim } from '@annals/record';

const NDJSON_TYPE = /^\s*application\/(x-)?(ndjson|jsonl|jsonlines)\s*(;|$)/i;

/** Yields the messages of a request. Its body is a binary-mode CloudEvent, NDJSON, a JSON array, or else one message. */
export function* splitRequest(
  format: Format,
  requestHeaders: IncomingHttpHeaders,
  body: Uint8Array,
): Generator<RawMessage> {
  const headers = pickCloudEventHeaders(requestHeaders);
  if (format === 'cloudevents' && isBinaryMode({ headers })) {
    yield { body, headers };
  } else if (NDJSON_TYPE.test(headers['content-type'] ?? '')) {
    for (const line of splitLines(body)) yield { body: line };
  } else if (trim(body).length > 0) {
    for (const element of splitArray(body) ?? [body]) yield { body: element };
  }
}
