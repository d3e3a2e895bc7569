import type { IncomingHttpHeaders } from 'node:http';
import { cloudEventHeaders, isBinaryMode } from '@annals/formats';
import { elementsOf, type Format, type Message, trim } from '@annals/record';

const NDJSON_TYPE = /^\s*application\/(x-)?(ndjson|jsonl|jsonlines)\s*(;|$)/i;
const LINE_FEED = 0x0a;

function* linesOf(body: Uint8Array): Generator<Uint8Array> {
  for (let start = 0; start < body.length; ) {
    const found = body.indexOf(LINE_FEED, start);
    const end = found < 0 ? body.length : found;
    const line = end > start ? trim(body.subarray(start, end)) : null;
    if (line?.length) yield line;
    start = end + 1;
  }
}

/** Yields the messages of a request. Its body is a binary-mode CloudEvent, NDJSON, a JSON array, or else one message. */
export function* splitRequest(
  format: Format,
  requestHeaders: IncomingHttpHeaders,
  body: Uint8Array,
): Generator<Message> {
  const headers = cloudEventHeaders(requestHeaders);
  if (format === 'cloudevents' && isBinaryMode({ headers })) {
    yield { body, headers };
  } else if (NDJSON_TYPE.test(headers['content-type'] ?? '')) {
    for (const line of linesOf(body)) yield { body: line };
  } else if (trim(body).length > 0) {
    for (const element of elementsOf(body) ?? [body]) yield { body: element };
  }
}
