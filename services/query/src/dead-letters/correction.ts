import type { IncomingHttpHeaders } from 'node:http';
import { pickCloudEventHeaders } from '@annals/formats';
import { type RawMessage, trim } from '@annals/record';

const isAttributeHeader = ([name]: [string, unknown]): boolean => name.startsWith('ce-');

function isStructuredCloudEvent(body: Uint8Array): boolean {
  try {
    return 'specversion' in JSON.parse(new TextDecoder().decode(body));
  } catch {
    return false;
  }
}

/**
 * Applies the body and the `ce-` headers of a replay request to a dead letter's message. Returns `null` if the request
 * corrects nothing. The message keeps its subject and its broker's timestamp, because the row depends on them.
 *
 * A body of `{}` counts as no body. Clients send it to mean that, and it could never be a valid message.
 */
export function applyCorrection(
  original: RawMessage,
  requestBody: Uint8Array,
  requestHeaders: IncomingHttpHeaders,
): RawMessage | null {
  const text = trim(requestBody);
  const body = text.length === 0 || Buffer.from('{}').equals(text) ? null : requestBody;
  const attributes = Object.entries(pickCloudEventHeaders(requestHeaders)).filter(isAttributeHeader);
  if (!body && attributes.length === 0) return null;
  // If the correction is a structured CloudEvent, we drop the original headers. Binary-mode headers would make the
  // decoder treat the whole correction as the event's `data`.
  const keptHeaders = body && original.headers && isStructuredCloudEvent(body) ? {} : original.headers;
  return { ...original, body: body ?? original.body, headers: { ...keptHeaders, ...Object.fromEntries(attributes) } };
}
