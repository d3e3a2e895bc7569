import { type Action, type ActorType, asText, getMember, type JsonObject } from '@annals/record';
import { v7 } from 'uuid';
import type { AuditContext, Id } from '../scope.ts';
import { toJson } from '../to-json.ts';

type Optional<Name extends string, Value> = { [Key in Name]?: Value | null | undefined };

/**
 * What an event changed. Give either the values before and after, as `{from, to}`, or a list with one `{field, old,
 * new}` for each field.
 */
export type Changes =
  | { from?: object | null; to?: object | null; changedFields?: readonly string[]; reason?: unknown; delta?: unknown }
  | readonly { field: string; old?: unknown; new?: unknown }[];

/**
 * An audit event for the outbox, in Annals' `native` format. Only `eventType` is required. A field that you leave out
 * comes from the audit context, or Annals derives it from the type and the payload.
 */
export interface AuditEntry
  extends Optional<'tenantId' | 'projectId' | 'vendorId' | 'actorId' | 'resourceId' | 'dataSubjectId', Id>,
    Optional<'requestId' | 'operationId' | 'subject' | 'recipient', Id>,
    Optional<'actorEmail' | 'source' | 'producer' | 'resource' | 'purpose', string>,
    Optional<'method' | 'route' | 'path' | 'ip' | 'userAgent', string>,
    Optional<'context' | 'metadata', object> {
  /** What happened, such as `order.refunded`. Unless you give a `resource`, its first part is the resource. */
  eventType: string;
  /** The default is a new UUID v7. To write an entry again without making a second row, give this and `occurredAt`. */
  eventId?: Id | undefined;
  /** When the event happened, as a `Date` or an RFC 3339 time. The default is the current time. */
  occurredAt?: Date | string | undefined;
  /** By default, Annals derives the action from `eventType`. */
  action?: Action | undefined;
  /** If you give this or `actorId`, the entry takes no id, type or email from the audit context's actor. */
  actorType?: ActorType | undefined;
  /** The HTTP status of the request that caused the event. */
  statusCode?: number | undefined;
  changes?: Changes | null | undefined;
  /** Free-form data about the event. It needn't be plain JSON: a bigint, `Date`, `Map` or `Set` is converted. */
  payload?: unknown;
  /** The entities of a bulk event. Each entity becomes a row. */
  entities?: readonly { id: Id; changes?: Changes | null; context?: object | null }[] | undefined;
}

const toJsonObject = (object: object): JsonObject => toJson(object) as JsonObject;

/**
 * The actor comes whole from one place, so that the fields of two people are never mixed. That place is the entry, or
 * else the context, or else the payload, from which Annals reads it.
 */
function pickActorFields(stated: JsonObject, { actor }: AuditContext): object {
  if (stated.actorId != null || stated.actorType != null) return {};
  if (actor) return { actorId: actor.id, actorType: actor.type, actorEmail: actor.email };
  return actor === null && asText(getMember(stated.payload, 'actorId')) === null ? { actorType: 'anonymous' } : {};
}

/** Converts the entry to JSON, and fills in the fields that it leaves out. */
export function completeEntry(entry: AuditEntry, context: AuditContext, producer: string | undefined): JsonObject {
  const stated = toJsonObject({ ...entry });
  const { actor, source = actor === undefined ? 'system' : undefined, requestId, ip, userAgent } = context;
  const { method, route, path } = context;
  const defaults = {
    eventId: v7(),
    occurredAt: new Date(),
    tenantId: actor?.tenantId,
    vendorId: actor?.vendorId,
    ...{ producer, source, requestId, ip, userAgent, method, route, path },
  };
  return { ...toJsonObject(defaults), ...toJsonObject(pickActorFields(stated, context)), ...stated };
}
