import { ACTOR_TYPES, type ActorType, asText, getMember, isObject, type Json } from '@annals/record';
import type { AuditEntry, Changes } from '../outbox/entry.ts';
import type { AuditContext } from '../scope.ts';
import { toJson } from '../to-json.ts';

type EventName = string | symbol | readonly (string | symbol)[];
type Listener = (name: EventName, ...values: unknown[]) => void;

/** The part of EventEmitter2 that capture uses. */
export interface Emitter {
  onAny(listener: Listener): unknown;
  offAny(listener: Listener): unknown;
  listeners(name: string): unknown[];
  listenersAny(): unknown[];
}

/** EventEmitter2 emits these about its own listeners, so they aren't domain events. */
const EMITTER_OWN_EVENTS = ['newListener', 'removeListener', 'newListenerAny', 'removeListenerAny'];

export const parseActorType = (value: unknown): ActorType | undefined => ACTOR_TYPES.find((type) => type === value);

/**
 * Calls `onEvent` for each event, before the event's own listeners can change its payload. Returns a function that
 * stops listening.
 */
export function listen(emitter: Emitter, onEvent: (eventType: string, payload: unknown) => void): () => void {
  const listener: Listener = (name, ...values) => {
    const eventType = [name]
      .flat()
      .map((part) => (typeof part === 'symbol' ? part.description : part))
      .join('.');
    if (!EMITTER_OWN_EVENTS.includes(eventType)) onEvent(eventType, values.length > 1 ? values : values[0]);
    // EventEmitter2 throws an `error` event that has no listener. It would count our listener as one and swallow the
    // error, so we throw in its place.
    const isUnhandledError = name === 'error' && emitter.listeners(name).length + emitter.listenersAny().length === 1;
    if (isUnhandledError && !Reflect.get(emitter, 'ignoreErrors'))
      throw values[0] ?? new Error("Unhandled 'error' event");
  };
  emitter.onAny(listener);
  return () => emitter.offAny(listener);
}

const isFromToPair = (value: Json): boolean =>
  isObject(value) && Object.keys(value).length > 0 && Object.keys(value).every((key) => key === 'from' || key === 'to');

/**
 * Reads a payload's `changes` in either of two shapes: `{from: {field}, to: {field}}` or `{field: {from, to}}`. Returns
 * `null` for any other shape.
 */
function parseDiff(changes: Json | undefined): { from: object | null; to: object | null } | null {
  if (!isObject(changes)) return null;
  const values = Object.values(changes);
  if (isFromToPair(changes) && values.every((side) => side === null || isObject(side)) && !values.every(isFromToPair)) {
    return { from: changes.from as object | null, to: changes.to as object | null };
  }
  if (values.length === 0 || !values.every(isFromToPair)) return null;
  const side = (name: string): object =>
    Object.fromEntries(Object.entries(changes).map(([field, pair]) => [field, getMember(pair, name)]));
  return { from: side('from'), to: side('to') };
}

/**
 * Builds the entry for a domain event. It leaves out what Annals derives from the payload by itself: the resource's id,
 * the subject, and changes in the form of `previousX` and `newX`.
 */
export function buildEventEntry(eventType: string, value: unknown, { actor }: AuditContext): AuditEntry {
  const payload = toJson(value);
  if (!isObject(payload)) return { eventType, payload };
  const { changes, ...rest } = payload;
  const diff = parseDiff(changes);
  const text = (key: string): string | undefined => asText(getMember(payload, key)) ?? undefined;
  const changedFields = [getMember(payload, 'changedFields')].flat().filter((field) => typeof field === 'string');
  const stated: Changes | null = diff && { ...diff, changedFields, reason: rest.reason, delta: rest.quantityDelta };
  return {
    eventType,
    tenantId: actor?.tenantId ?? text('tenantId'),
    ...(!actor && text('actorId') && { actorType: parseActorType(rest.actorType), actorEmail: text('actorEmail') }),
    changes: stated,
    // The diff is moved out of the payload, because its two sides are redacted together only in `changes`.
    payload: stated ? rest : payload,
  };
}
