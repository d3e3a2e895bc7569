import { type Action, type ActorType, asText, type JsonObject, member } from '@annals/record';
import { v7 } from 'uuid';
import type { AuditContext, Id } from '../scope.ts';
import { toJson } from '../to-json.ts';

type Optional<Name extends string, Value> = { [Key in Name]?: Value | null | undefined };

export type Changes =
  | { from?: object | null; to?: object | null; changedFields?: readonly string[]; reason?: unknown; delta?: unknown }
  | readonly { field: string; old?: unknown; new?: unknown }[];

/** A `native` message. What it leaves out comes from the context, or is derived by Annals. */
export interface AuditEntry
  extends Optional<'tenantId' | 'projectId' | 'vendorId' | 'actorId' | 'resourceId' | 'dataSubjectId', Id>,
    Optional<'requestId' | 'operationId' | 'subject' | 'recipient', Id>,
    Optional<'actorEmail' | 'source' | 'producer' | 'resource' | 'purpose', string>,
    Optional<'method' | 'route' | 'path' | 'ip' | 'userAgent', string>,
    Optional<'context' | 'metadata', object> {
  eventType: string;
  /** A new UUID v7 unless given. To write an entry again as the same row, give this and `occurredAt`. */
  eventId?: Id | undefined;
  occurredAt?: Date | string | undefined;
  action?: Action | undefined;
  actorType?: ActorType | undefined;
  statusCode?: number | undefined;
  changes?: Changes | null | undefined;
  payload?: unknown;
  /** Makes a row for each. */
  entities?: readonly { id: Id; changes?: Changes | null; context?: object | null }[] | undefined;
}

const fieldsOf = (object: object): JsonObject => toJson(object) as JsonObject;

/** An actor is taken whole from one place: the entry, or else the context, or else the payload. */
function actorOf(stated: JsonObject, { actor }: AuditContext): object {
  if (stated.actorId != null || stated.actorType != null) return {};
  if (actor) return { actorId: actor.id, actorType: actor.type, actorEmail: actor.email };
  return actor === null && asText(member(stated.payload, 'actorId')) === null ? { actorType: 'anonymous' } : {};
}

/** The entry as JSON, with what it leaves out filled in. */
export function complete(entry: AuditEntry, context: AuditContext, producer: string | undefined): JsonObject {
  const stated = fieldsOf({ ...entry });
  const { actor, source = actor === undefined ? 'system' : undefined, requestId, ip, userAgent } = context;
  const { method, route, path } = context;
  const around = {
    eventId: v7(),
    occurredAt: new Date(),
    tenantId: actor?.tenantId,
    vendorId: actor?.vendorId,
    ...{ producer, source, requestId, ip, userAgent, method, route, path },
  };
  return { ...fieldsOf(around), ...fieldsOf(actorOf(stated, context)), ...stated };
}
