import { ACTOR_TYPES, type ActorType, asText, isObject, type Json, member } from '@annals/record';
import type { AuditEntry, Changes } from '../outbox/entry.ts';
import type { AuditContext } from '../scope.ts';
import { toJson } from '../to-json.ts';

type Name = string | symbol | readonly (string | symbol)[];
type Listener = (name: Name, ...values: unknown[]) => void;

/** The part of EventEmitter2 that capture uses. */
export interface Emitter {
  onAny(listener: Listener): unknown;
  offAny(listener: Listener): unknown;
  listeners(name: string): unknown[];
  listenersAny(): unknown[];
}

/** What an emitter says of itself. */
const HOUSEKEEPING = ['newListener', 'removeListener', 'newListenerAny', 'removeListenerAny'];

export const actorTypeOf = (value: unknown): ActorType | undefined => ACTOR_TYPES.find((type) => type === value);

/** Tells of each event, before its listeners can change its payload. Returns what stops that. */
export function listen(emitter: Emitter, tell: (eventType: string, payload: unknown) => void): () => void {
  const listener: Listener = (name, ...values) => {
    const eventType = [name]
      .flat()
      .map((part) => (typeof part === 'symbol' ? part.description : part))
      .join('.');
    if (!HOUSEKEEPING.includes(eventType)) tell(eventType, values.length > 1 ? values : values[0]);
    // EventEmitter2 throws an error that no one listens for, and would count this as someone.
    const isUnheard = name === 'error' && emitter.listeners(name).length + emitter.listenersAny().length === 1;
    if (isUnheard && !Reflect.get(emitter, 'ignoreErrors')) throw values[0] ?? new Error("Unhandled 'error' event");
  };
  emitter.onAny(listener);
  return () => emitter.offAny(listener);
}

const isPair = (value: Json): boolean =>
  isObject(value) && Object.keys(value).length > 0 && Object.keys(value).every((key) => key === 'from' || key === 'to');

/** A payload's `changes`, if it is `{from: {value}, to: {value}}` or `{value: {from, to}}`. */
function diffIn(changes: Json | undefined): { from: object | null; to: object | null } | null {
  if (!isObject(changes)) return null;
  const values = Object.values(changes);
  if (isPair(changes) && values.every((side) => side === null || isObject(side)) && !values.every(isPair)) {
    return { from: changes.from as object | null, to: changes.to as object | null };
  }
  if (values.length === 0 || !values.every(isPair)) return null;
  const side = (name: string): object =>
    Object.fromEntries(Object.entries(changes).map(([field, pair]) => [field, member(pair, name)]));
  return { from: side('from'), to: side('to') };
}

/** Annals reads the rest from the payload itself: the resource's id, the subject, and `previousX` with `newX`. */
export function entryOfEvent(eventType: string, value: unknown, { actor }: AuditContext): AuditEntry {
  const payload = toJson(value);
  if (!isObject(payload)) return { eventType, payload };
  const { changes, ...rest } = payload;
  const diff = diffIn(changes);
  const text = (key: string): string | undefined => asText(member(payload, key)) ?? undefined;
  const changedFields = [member(payload, 'changedFields')].flat().filter((field) => typeof field === 'string');
  const stated: Changes | null = diff && { ...diff, changedFields, reason: rest.reason, delta: rest.quantityDelta };
  return {
    eventType,
    tenantId: actor?.tenantId ?? text('tenantId'),
    ...(!actor && text('actorId') && { actorType: actorTypeOf(rest.actorType), actorEmail: text('actorEmail') }),
    changes: stated,
    // A diff moves out, since only in `changes` are its two sides redacted together.
    payload: stated ? rest : payload,
  };
}
