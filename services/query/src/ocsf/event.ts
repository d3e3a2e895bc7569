// A row as an OCSF 1.8.0 event. What OCSF has no place for is under `unmapped`, by the row's own name for it.
import {
  type ActorType,
  type Facts,
  type Json,
  type JsonText,
  LIMITS,
  member,
  parseJson,
  toUuid,
} from '@annals/record';
import type { Version } from '@annals/store';
import { CLASSES, type Classified, classify, statusOf } from './classes.ts';

const USER_TYPES: Partial<Record<ActorType, readonly [number, string]>> = {
  user: [1, 'User'],
  admin: [2, 'Admin'],
  system: [3, 'System'],
};
const METHODS = ['OPTIONS', 'GET', 'HEAD', 'POST', 'PUT', 'DELETE', 'TRACE', 'CONNECT', 'PATCH'];
/** OCSF refuses the rarer forms of an address. */
const PLAIN_EMAIL = /^[\w.+'-]+@[a-z\d-]+\.[a-z\d.-]+$/i;

/** Derived changes can lie a little deeper than the message did. */
const parsed = (json: JsonText | null): Json =>
  json === null ? null : parseJson(Buffer.from(json), 'A row', 2 * LIMITS.depth);

/** The members that are known, or nothing if none is. */
function known(members: Record<string, unknown>): Record<string, unknown> | undefined {
  const kept = Object.entries(members).filter(([, value]) => value !== null && value !== undefined);
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

function actorOf({ actorId, actorType, actorEmail }: Facts): object | undefined {
  const name = actorId ? null : (actorEmail ?? actorType);
  if (!actorId && !name) return undefined;
  const [type_id, type] = actorType ? (USER_TYPES[actorType] ?? [99, actorType]) : [0, 'Unknown'];
  return { user: known({ uid: actorId, name, type_id, type, email_addr: actorEmail?.match(PLAIN_EMAIL)?.[0] }) };
}

function ownAttributes({ kind, attributes }: Classified, facts: Facts, changes: Json): object | undefined {
  const { resource, resourceId, subject, eventType } = facts;
  if (kind === 'api') {
    const resources = resourceId || subject ? [known({ uid: resourceId, name: subject, type: resource })] : undefined;
    return { api: { operation: [facts.method ?? eventType, facts.route].filter(Boolean).join(' ') }, resources };
  }
  if (kind !== 'entity') return attributes;
  const entity = { uid: resourceId, name: subject ?? (resourceId ? null : (resource ?? eventType)), type: resource };
  const [before, after] = [member(changes, 'from'), member(changes, 'to')];
  return { entity: known({ ...entity, data: before }), entity_result: after && known({ ...entity, data: after }) };
}

export function buildOcsfEvent(version: Version, revisionCount: number, revisions?: object[]): object {
  const { facts, geo } = version;
  const { statusCode, ip, method } = facts;
  const [payload, changes] = [parsed(facts.payload), parsed(facts.changes)];
  const classified = classify(facts, payload);
  const { uid, name, category } = CLASSES[classified.kind];
  const [activityId, activityName] = classified.activity;
  const [status_id, status] = statusOf(facts, classified);
  const unknown = classified.kind === 'api' ? 'unknown' : null;
  const isStandard = METHODS.includes(method ?? '');

  return {
    class_uid: uid,
    class_name: name,
    category_uid: category.uid,
    category_name: category.name,
    activity_id: activityId,
    activity_name: activityName,
    type_uid: uid * 100 + activityId,
    type_name: `${name}: ${activityName}`,
    severity_id: 1,
    severity: 'Informational',
    status_id,
    status,
    time: facts.occurredAt,
    metadata: known({
      version: '1.8.0',
      product: { name: 'Annals', vendor_name: 'Annals' },
      uid: toUuid(version.id),
      original_event_uid: facts.eventId,
      event_code: facts.eventType,
      correlation_uid: facts.operationId,
      tenant_uid: facts.tenantId,
      log_provider: facts.producer,
      logged_time: version.receivedAt,
    }),
    actor: actorOf(facts) ?? (unknown ? { user: { name: unknown, type_id: 0 } } : undefined),
    src_endpoint: ip ? { ip, location: geo ? known(geo) : undefined } : known({ name: unknown }),
    http_request: known({
      http_method: isStandard ? method : null,
      url: known({ url_string: facts.path }),
      user_agent: facts.userAgent,
    }),
    http_response: known({ code: statusCode }),
    ...ownAttributes(classified, facts, changes),
    unmapped: known({
      ...{ action: facts.action, projectId: facts.projectId, vendorId: facts.vendorId, source: facts.source },
      ...{ requestId: facts.requestId, route: facts.route, entityCount: facts.entityCount },
      ...{ dataSubjectId: facts.dataSubjectId, purpose: facts.purpose, recipient: facts.recipient },
      ...(classified.kind !== 'entity' && {
        resource: facts.resource,
        resourceId: facts.resourceId,
        subject: facts.subject,
      }),
      method: isStandard ? null : method,
      actorEmail: PLAIN_EMAIL.test(facts.actorEmail ?? '') ? null : facts.actorEmail,
      ...{ changes, context: parsed(facts.context), payload, metadata: parsed(facts.metadata) },
      ...{ channel: version.channel, address: version.address, device: version.device, revisionCount, revisions },
    }),
  };
}
