import { type DecodingRules, readNative } from '@annals/formats';
import { FACT_KINDS, FACT_NAMES, type JsonObject, type JsonText, REDACTED, toCanonicalJson } from '@annals/record';
import { checkSize } from '../to-json.ts';

const PLAIN_FACTS = FACT_NAMES.filter((name) => FACT_KINDS[name] !== 'json' && name !== 'entityCount');

const joinMembers = (members: Record<string, JsonText | null | undefined>): JsonText =>
  `{${Object.entries(members)
    .flatMap(([key, text]) => (text && text !== 'null' ? `"${key}":${text}` : []))
    .join(',')}}`;

/**
 * These facts are never redacted here. `eventId` and `producer` make the row's id, so redacting them could merge two
 * events into one. `occurredAt` must stay text, and the decoder would give it parsed.
 */
const WRITTEN_AS_GIVEN = ['eventId', 'producer', 'occurredAt'];

/**
 * Annals can't compare redacted values. So changes that hold such a value always state `changedFields`, even if that
 * list is empty.
 */
const withChangedFields = (changes: JsonText | null): JsonText | null =>
  changes?.includes(REDACTED) && !changes.startsWith('{"changedFields":')
    ? `{"changedFields":[],${changes.slice(1)}`
    : changes;

/**
 * Checks and redacts an entry with Annals' own decoder, and serialises it again.
 *
 * The facts that the decoder derives are left out. Annals may be configured to redact more keys than the kit, and a
 * derived `subject` could then reveal one of their values. The exception is derived changes that hold a secret, because
 * Annals couldn't compare their values after redaction.
 */
export function serialiseRedacted(entry: JsonObject, rules: DecodingRules): string {
  const { facts, entities } = readNative(entry, rules);
  const stated = PLAIN_FACTS.filter((name) => entry[name] != null && entry[name] !== '');
  const plain = stated.map((name) => {
    const isAsGiven = WRITTEN_AS_GIVEN.includes(name) || typeof entry[name] !== 'string';
    return [name, toCanonicalJson((isAsGiven ? entry[name] : facts[name]) ?? null)];
  });
  const listed = entities.map(({ id, changes, context }) =>
    joinMembers({ id: toCanonicalJson(id), changes: withChangedFields(changes), context }),
  );
  const hasChanges = entry.changes != null || facts.changes?.includes(REDACTED);
  const text = joinMembers({
    ...Object.fromEntries(plain),
    changes: hasChanges ? (withChangedFields(facts.changes) ?? '{}') : null,
    context: facts.context,
    payload: facts.payload,
    metadata: facts.metadata,
    entities: listed.length > 0 ? `[${listed.join(',')}]` : null,
  });
  return checkSize(text);
}
