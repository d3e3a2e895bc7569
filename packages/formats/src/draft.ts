// The steps that all formats share. A decoder maps its format's fields onto a `RecordDraft`. `buildRecord` then checks
// the limits, redacts, and derives the missing facts.
import {
  type Action,
  type ActorType,
  type AuditRecord,
  canonical,
  cut,
  type Entity,
  type Facts,
  type Format,
  fanOutBytes,
  fits,
  type Json,
  type JsonObject,
  LIMITS,
  MIB,
  parseIp,
  Rejected,
  type SecretTest,
  truncationMarker,
} from '@annals/record';
import { type Changes, netChanges } from './changes.ts';
import { actionOf, subjectIn } from './derive.ts';
import { labelledByEntities, labelledByRow } from './labels.ts';
import type { Rules } from './rules.ts';

/** The facts that may be at most `LIMITS.nameCharacters` long. */
const NAMES = [
  'eventId',
  'eventType',
  'tenantId',
  'projectId',
  'vendorId',
  'actorId',
  'actorEmail',
  'source',
  'producer',
  'requestId',
  'operationId',
  'method',
  'route',
  'resource',
  'resourceId',
  'subject',
  'dataSubjectId',
  'recipient',
] as const satisfies (keyof Facts)[];

export interface EntityDraft {
  id: string;
  changes: Changes | null;
  context: JsonObject | null | undefined;
}

type Optional<T> = { [Key in keyof T]?: T[Key] | null | undefined };

export interface Draft
  extends Optional<Pick<Facts, (typeof NAMES)[number] | 'path' | 'userAgent' | 'purpose' | 'statusCode'>> {
  format: Format;
  identity: (string | null)[];
  eventId: string;
  eventType: string;
  occurredAt: number | null;
  action?: Action | null | undefined;
  actorType?: ActorType | null | undefined;
  ip?: Json | undefined;
  changes?: Changes | null;
  context?: JsonObject | null | undefined;
  /** The decoder redacts the payload itself, because it reads facts from the result. `buildRecord` redacts the rest. */
  redactedPayload?: Json;
  metadata?: JsonObject | null | undefined;
  entities?: EntityDraft[];
}

function checkLength(field: string, text: string | null | undefined): void {
  if (text && !fits(text, LIMITS.nameCharacters)) {
    throw new Rejected('too_large', `${field} is longer than ${LIMITS.nameCharacters.toLocaleString('en')} characters`);
  }
}

/**
 * Adds members to metadata without overwriting any. If a key is taken, underscores are put in front of it until it is
 * free.
 */
export function addToMetadata(metadata: JsonObject | null | undefined, additions: [string, Json][]): JsonObject | null {
  if (additions.length === 0) return metadata ?? null;
  const merged = new Map(Object.entries(metadata ?? {}));
  for (let [key, value] of additions) {
    while (merged.has(key)) key = `_${key}`;
    merged.set(key, value);
  }
  return Object.fromEntries(merged);
}

/** Redacts the draft's entities. Entities with the same id are merged into one, at the position of the first. */
function collapse(draft: Draft, { redactor }: Rules, labelledByEvent: SecretTest): Entity[] {
  if (!draft.entities?.length) return [];
  return Array.from(
    Map.groupBy(draft.entities, (entity) => entity.id),
    ([id, mentions], index) => {
      checkLength('The id of an entity', id);
      const contexts = mentions.flatMap(({ context }) => (context ? [context] : []));
      const labelled = redactor.labelledBy([id, ...contexts], labelledByEvent);
      const merged = contexts.length > 1 ? Object.fromEntries(contexts.flatMap(Object.entries)) : contexts[0];
      const context = merged && redactor.object(merged, labelled);
      const changes = mentions.flatMap((entity) => entity.changes ?? []);
      const safeId = redactor.text(id);
      return {
        // Redaction can make two ids equal. A number is appended so that they still give separate rows.
        id: safeId === id ? id : `${safeId} ${index + 1}`,
        subject: draft.subject ? null : subjectIn(context, draft.resource ?? null),
        changes: netChanges(changes, redactor, labelled),
        context: context ? canonical(context) : null,
      };
    },
  );
}

/**
 * Redacts the context, the changes and the entities. These are redacted together because an entity's id or context may
 * mark a value in them as a secret.
 */
function redactEntityParts(
  draft: Draft,
  rules: Rules,
): { context: JsonObject | null; changes: Facts['changes']; entities: Entity[] } {
  const { context, changes, entities, resource = null } = draft;
  if (!context && !changes && !entities?.length) return { context: null, changes: null, entities: [] };
  const { redactor } = rules;
  const byEvent = labelledByRow(resource, [draft.resourceId, draft.subject, context, draft.redactedPayload], redactor);
  const byEntities = labelledByEntities(draft, redactor);
  const labelled: SecretTest = (value) => byEvent(value) || byEntities(value);
  return {
    context: context ? redactor.object(context, labelled) : null,
    changes: changes ? netChanges([changes], redactor, labelled) : null,
    entities: collapse(draft, rules, byEvent),
  };
}

/** Turns a draft into a redacted record. Throws `Rejected` if the draft exceeds a limit. */
export function finish(draft: Draft, rules: Rules): AuditRecord {
  for (const field of NAMES) checkLength(field, draft[field]);
  const { redactor } = rules;
  const { resource = null, redactedPayload = null } = draft;
  const safe = (text: string | null | undefined): string | null => (text ? redactor.text(text) : null);

  const ip = typeof draft.ip === 'string' ? parseIp(draft.ip) : null;
  // An `ip` that is not an address is kept in the metadata.
  const rawIp = ip === null ? (draft.ip ?? '') : '';
  const metadata = addToMetadata(draft.metadata, rawIp === '' ? [] : [['rawIp', rawIp]]);
  const { context, changes, entities } = redactEntityParts(draft, rules);

  const payload = redactedPayload === null ? null : canonical(redactedPayload);
  const large = payload !== null && Buffer.byteLength(payload) > rules.maxPayloadBytes;
  const truncated = large && draft.format === 'native';

  const record: AuditRecord = {
    format: draft.format,
    identity: draft.identity,
    facts: {
      eventId: redactor.text(draft.eventId),
      eventType: draft.eventType,
      action: draft.action ?? actionOf(draft.eventType),
      occurredAt: draft.occurredAt,
      tenantId: draft.tenantId ?? null,
      projectId: safe(draft.projectId),
      vendorId: safe(draft.vendorId),
      actorType: draft.actorType ?? (draft.actorId ? 'user' : draft.format === 'native' ? 'system' : null),
      actorId: draft.actorId ? redactor.actorId(draft.actorId) : null,
      actorEmail: safe(draft.actorEmail),
      source: safe(draft.source),
      producer: safe(draft.producer),
      requestId: safe(draft.requestId),
      operationId: safe(draft.operationId),
      method: draft.method ?? null,
      route: safe(draft.route),
      path: draft.path ? cut(redactor.text(draft.path), LIMITS.requestCharacters) : null,
      statusCode: draft.statusCode ?? null,
      ip,
      userAgent: draft.userAgent ? cut(redactor.text(draft.userAgent), LIMITS.requestCharacters) : null,
      resource,
      resourceId: safe(draft.resourceId),
      subject: safe(draft.subject) ?? subjectIn(context, resource) ?? subjectIn(redactedPayload, resource),
      entityCount: Math.max(entities.length, 1),
      dataSubjectId: safe(draft.dataSubjectId),
      purpose: safe(draft.purpose),
      recipient: safe(draft.recipient),
      changes,
      context: context ? canonical(context) : null,
      payload: truncated ? truncationMarker(payload) : payload,
      metadata: metadata && canonical(redactor.object(metadata)),
    },
    entities,
    payloadOnce: large && !truncated && entities.length > 1,
  };
  if (entities.length > 1 && fanOutBytes(record) > LIMITS.fanOutBytes) {
    throw new Rejected('too_large', `entities would make more than ${LIMITS.fanOutBytes / MIB} MiB of rows`);
  }
  return record;
}
