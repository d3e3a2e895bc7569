// Who did what to which thing, from the names that the publisher chose.
import pluralize from 'pluralize';
import { memberOf } from '../api/exact-json.ts';
import type { Row } from '../api/types.ts';
import { counted } from '../ui/figures.ts';

export interface Sentence {
  actor: string;
  deed: string;
  thing: string | null;
}

const IRREGULAR = /^(read|sent|set|reset|sold|paid|made|built|put|run|held|shown|written|withdrawn|frozen|lost)$/;
const PARTICLE = /^(in|out|on|off|up|down|back)$/;
const OWN_DEEDS = new Map([
  ['BULK_EXPORT', 'requested export'],
  ['AUDIT_LOG_READ', 'read the audit log'],
  ['audit.dlq.alert.v1', 'raised an alert'],
]);

const isPast = (word = ''): boolean => /^.{2,}ed$/.test(word) || IRREGULAR.test(word);

const wordsOf = (name: string): string[] =>
  name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

export function actorOf({ actorEmail, actorId, actorType, channel, payload }: Row): string {
  // Annals knows its own callers' keys by name.
  const keyName = channel === 'annals' ? memberOf(payload, 'actorName') : undefined;
  if (typeof keyName === 'string') return keyName;
  if (actorEmail) return actorEmail;
  if (actorType === 'system' || actorType === 'ai') {
    // These two ids stand for "the system" and "the AI", and name no one.
    const isNamed = actorId && !/^(11111111-1111-4111-8111-1{12}|22222222-2222-4222-8222-2{12})$/.test(actorId);
    return isNamed ? actorId : actorType === 'ai' ? 'AI' : 'System';
  }
  return actorId ?? (channel === 'annals' ? 'Annals' : 'Someone');
}

/** `isWhole` speaks of all the entities of a bulk event, and not of this row's alone. */
export function sentenceOf(row: Row, isWhole = false): Sentence {
  const { eventType, method, path, route, resource, entityCount } = row;
  const actor = actorOf(row);
  const thing = isWhole ? null : (row.subject ?? row.resourceId);
  const own = row.channel === 'annals' && OWN_DEEDS.get(eventType);
  if (own) return { actor, deed: own, thing: eventType === 'BULK_EXPORT' ? thing : null };
  if (eventType.startsWith('http.') && method && !isWhole)
    return { actor, deed: `sent ${method}`, thing: path ?? route };

  const kind = wordsOf(resource ?? '').join(' ');
  const noun = isWhole
    ? counted(entityCount, kind || 'entity')
    : pluralize.singular(kind).replace(/\b(api|ip|url)\b/g, (word) => word.toUpperCase());
  const words = wordsOf(eventType.replace(/\.v\d+$/, '').replace(/^.*\./s, ''));
  const verb = words.splice(PARTICLE.test(words.at(-1) ?? '') ? -2 : -1);
  if (!isPast(verb[0])) return { actor, deed: `did ${eventType}${noun || thing ? ` to ${noun}` : ''}`.trim(), thing };
  if (/^(signed|logged) (in|out)$/.test(verb.join(' ')) && !isWhole && (row.resourceId ?? row.actorId) === row.actorId)
    return { actor, deed: verb.join(' '), thing: null };
  // What the type names besides the resource, as `password` in `user.password_changed`.
  const part = words.filter(
    (word) => !wordsOf(`${kind} ${pluralize(kind)} ${pluralize.singular(kind)}`).includes(word),
  );
  return { actor, deed: [...verb, ...part, part.length > 0 && noun && 'of', noun].filter(Boolean).join(' '), thing };
}
