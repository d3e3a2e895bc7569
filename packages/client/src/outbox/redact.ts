import { type Rules, readNative } from '@annals/formats';
import { canonical, FACT_KINDS, FACT_NAMES, type JsonObject, type JsonText } from '@annals/record';
import { checkSize } from '../to-json.ts';

const PLAIN_FACTS = FACT_NAMES.filter((name) => FACT_KINDS[name] !== 'json' && name !== 'entityCount');

const objectOf = (members: Record<string, JsonText | null | undefined>): JsonText =>
  `{${Object.entries(members)
    .flatMap(([key, text]) => (text && text !== 'null' ? `"${key}":${text}` : []))
    .join(',')}}`;

/**
 * Checks and redacts an entry with Annals' own decoder, and writes it out again. What that derives is left out, since
 * Annals may be set to redact more, and a derived `subject` would then give it away.
 */
export function redactedText(entry: JsonObject, rules: Rules): string {
  const { facts, entities } = readNative(entry, rules);
  const plain: JsonObject = { ...entry, path: facts.path, ip: facts.ip, userAgent: facts.userAgent };
  const listed = entities.map(({ id, changes, context }) => objectOf({ id: canonical(id), changes, context }));
  const text = objectOf({
    ...Object.fromEntries(PLAIN_FACTS.map((name) => [name, canonical(plain[name] ?? null)])),
    changes: entry.changes == null ? null : (facts.changes ?? '{}'),
    context: facts.context,
    payload: facts.payload,
    metadata: facts.metadata,
    entities: listed.length > 0 ? `[${listed.join(',')}]` : null,
  });
  return checkSize(text);
}
