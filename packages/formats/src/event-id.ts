import { cut, type Format, type Json, LIMITS, type Message, member, parseJson } from '@annals/record';
import { unwrap } from './audi/unwrap.ts';
import { decodeHeader, isBinaryMode } from './cloudevents/binary-mode.ts';
import { BUILT_IN_RULES } from './rules.ts';

function readStatedId(format: Format, message: Message): Json | undefined {
  if (format === 'cloudevents' && isBinaryMode(message)) return decodeHeader('ce-id', message.headers?.['ce-id'] ?? '');
  if (message.body.length > LIMITS.messageBytes) return null;
  const json = parseJson(message.body, 'The message');
  if (format === 'audi') return member(member(unwrap(json), 'payload'), 'auditEventId');
  return member(json, format === 'native' ? 'eventId' : 'id');
}

/**
 * Reads the publisher's event id from a message that may be invalid in any way. The id is redacted and truncated.
 * Returns `null` if no id can be read.
 */
export function readEventId(format: Format, message: Message): string | null {
  try {
    const id = readStatedId(format, message);
    if (typeof id !== 'string' && typeof id !== 'number') return null;
    return cut(BUILT_IN_RULES.redactor.redactText(String(id)), LIMITS.nameCharacters) || null;
  } catch {
    return null;
  }
}
