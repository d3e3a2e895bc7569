import type { IncomingHttpHeaders } from 'node:http';
import { cloudEventHeaders } from '@annals/formats';
import { type Message, trim } from '@annals/record';

const isAttribute = ([name]: [string, unknown]): boolean => name.startsWith('ce-');

function isWholeEvent(body: Uint8Array): boolean {
  try {
    return 'specversion' in JSON.parse(new TextDecoder().decode(body));
  } catch {
    return false;
  }
}

/**
 * The message with what a request corrects, or `null` if it corrects nothing. Its subject and broker's time stay,
 * since the row depends on them. Clients send `{}` to mean no body, and it could never be a whole message.
 */
export function corrected(original: Message, sent: Uint8Array, sentHeaders: IncomingHttpHeaders): Message | null {
  const text = trim(sent);
  const body = text.length === 0 || Buffer.from('{}').equals(text) ? null : sent;
  const attributes = Object.entries(cloudEventHeaders(sentHeaders)).filter(isAttribute);
  if (!body && attributes.length === 0) return null;
  // A structured event replaces one in binary mode, whose headers would make it mere data.
  const kept = body && original.headers && isWholeEvent(body) ? {} : original.headers;
  return { ...original, body: body ?? original.body, headers: { ...kept, ...Object.fromEntries(attributes) } };
}
