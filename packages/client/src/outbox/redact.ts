import { type Rules, readNative } from '@annals/formats';
import { canonical, FACT_KINDS, FACT_NAMES, type JsonObject, type JsonText, REDACTED } from '@annals/record';
import { checkSize } from '../to-json.ts';

const PLAIN_FACTS = FACT_NAMES.filter((name) => FACT_KINDS[name] !== 'json' && name !== 'entityCount');

const objectOf = (members: Record<string, JsonText | null | undefined>): JsonText =>
  `{${Object.entries(members)
    .flatMap(([key, text]) => (text && text !== 'null' ? `"${key}":${text}` : []))
    .join(',')}}`;

/** The first two make the row's id, and two events could become one if they were redacted. The time stays text. */
const WRITTEN_AS_GIVEN = ['eventId', 'producer', 'occurredAt'];

/** Annals can't compare redacted values, so it is always told which fields changed, even if none did. */
const withChangedFields = (changes: JsonText | null): JsonText | null =>
  changes?.includes(REDACTED) && !changes.startsWith('{"changedFields":')
    ? `{"changedFields":[],${changes.slice(1)}`
    : changes;

/**
 * Checks and redacts an entry with Annals' own decoder, and writes it out again. What that derives is left out, since
 * Annals may be set to redact more, and a derived `subject` would then give it away. The exception is derived changes
 * that hold a secret, which could not be compared later.
 */
export function redactedText(entry: JsonObject, rules: Rules): string {
  const { facts, entities } = readNative(entry, rules);
  const stated = PLAIN_FACTS.filter((name) => entry[name] != null && entry[name] !== '');
  const plain = stated.map((name) => {
    const isAsGiven = WRITTEN_AS_GIVEN.includes(name) || typeof entry[name] !== 'string';
    return [name, canonical((isAsGiven ? entry[name] : facts[name]) ?? null)];
  });
  const listed = entities.map(({ id, changes, context }) =>
    objectOf({ id: canonical(id), changes: withChangedFields(changes), context }),
  );
  const hasChanges = entry.changes != null || facts.changes?.includes(REDACTED);
  const text = objectOf({
    ...Object.fromEntries(plain),
    changes: hasChanges ? (withChangedFields(facts.changes) ?? '{}') : null,
    context: facts.context,
    payload: facts.payload,
    metadata: facts.metadata,
    entities: listed.length > 0 ? `[${listed.join(',')}]` : null,
  });
  return checkSize(text);
}
