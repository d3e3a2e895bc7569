// Describes a row as a sentence, such as "ada updated course Algebra", from the names that its publisher chose.
import pluralize from 'pluralize';
import { memberOf } from '../api/exact-json.ts';
import type { Row } from '../api/types.ts';
import { counted } from '../ui/figures.ts';

export interface Sentence {
  actor: string;
  /** The words between the actor and the target, such as "updated course". */
  deed: string;
  thing: string | null;
}

const IRREGULAR = /^(read|sent|set|reset|sold|paid|made|built|put|run|held|shown|written|withdrawn|frozen|lost)$/;
const PARTICLE = /^(in|out|on|off|up|down|back)$/;
/** A type with one of these words is quoted as it is, since rewording it could reverse its meaning. */
const NEGATIVE =
  /^(fail|failed|failure|unsuccessful|error|errored|deny|denied|forbidden|unauthori[sz]ed|refused|rejected|declined|attempt|attempted|not|no)$/;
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
  // Annals' own events have the name of the caller's API key in their payload.
  const keyName = channel === 'annals' ? memberOf(payload, 'actorName') : undefined;
  if (typeof keyName === 'string') return keyName;
  if (actorEmail) return actorEmail;
  if (actorType === 'system' || actorType === 'ai') {
    // These two ids are placeholders for "the system" and "the AI", and identify nobody.
    const isNamed = actorId && !/^(11111111-1111-4111-8111-1{12}|22222222-2222-4222-8222-2{12})$/.test(actorId);
    return isNamed ? actorId : actorType === 'ai' ? 'AI' : 'System';
  }
  return actorId ?? (channel === 'annals' ? 'Annals' : 'Someone');
}

export const hasFailed = ({ outcome }: Row): boolean => outcome === 'failure';

/** Words in the resource's own name don't count: `medication_error.disclosed` reports a disclosure and not an error. */
function hasNegativeType(eventType: string, kind: string): boolean {
  const own = wordsOf(kind);
  return wordsOf(eventType).some((word) => NEGATIVE.test(word) && !own.includes(word));
}

/**
 * Returns the words of an event type without the resource's name and the service prefix before it. For the resource
 * `user`, `iam.user.mfa.disabled` gives `mfa disabled`.
 */
function wordsBeyond(kind: string, eventType: string): string[] {
  const own = wordsOf(`${kind} ${pluralize(kind)} ${pluralize.singular(kind)}`);
  const segments = eventType
    .replace(/\.v\d+$/, '')
    .split('.')
    .map(wordsOf);
  const start = segments.findIndex((words) => words.some((word) => own.includes(word)));
  return segments
    .slice(Math.max(start, 0))
    .flat()
    .filter((word) => !own.includes(word));
}

/**
 * If `isCollapsed` is true, the sentence covers all the entities of a bulk event, and not only this row's. An event
 * type that can't be reworded with certainty is quoted as it is.
 */
export function sentenceOf(row: Row, isWhole = false): Sentence {
  const { eventType, action, method, path, route, resource, entityCount } = row;
  const actor = actorOf(row);
  const thing = isWhole ? null : (row.subject ?? row.resourceId);
  const own = row.channel === 'annals' && OWN_DEEDS.get(eventType);
  if (own) return { actor, deed: own, thing: eventType === 'BULK_EXPORT' ? thing : null };
  if (eventType.startsWith('http.') && method && !isWhole)
    return { actor, deed: `${hasFailed(row) ? 'failed to' : 'sent'} ${method}`, thing: path ?? route };

  const kind = wordsOf(resource ?? '').join(' ');
  const noun = isWhole
    ? counted(entityCount, kind || 'entity')
    : pluralize.singular(kind).replace(/\b(api|ip|url)\b/g, (word) => word.toUpperCase());
  const saying = (...words: (string | false)[]): Sentence => ({ actor, deed: words.filter(Boolean).join(' '), thing });
  const part = wordsBeyond(kind, eventType);
  const verb = part.splice(PARTICLE.test(part.at(-1) ?? '') ? -2 : -1);
  const object = [...part, part.length > 0 && noun && 'of', noun];
  const asItIs = [eventType, Boolean(noun || thing) && 'on', noun];
  const isNegative = hasNegativeType(eventType, kind);
  const isPlain = isPast(verb[0]) && !isNegative;

  // The actor of `request.denied` may be the one who refused. So a negative type is worded as the actor's failure only
  // if the row also has a status code.
  if (hasFailed(row) && (!isNegative || row.statusCode))
    return isPlain && action !== 'other' ? saying('failed to', action, ...object) : saying('failed at', ...asItIs);
  if (!isPlain) return saying('triggered', ...asItIs);
  const isOwnSession =
    /^(signed|logged) (in|out)$/.test(verb.join(' ')) && (row.resourceId ?? row.actorId) === row.actorId;
  return isOwnSession && !isWhole ? { actor, deed: verb.join(' '), thing: null } : saying(...verb, ...object);
}
