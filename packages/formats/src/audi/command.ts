// The decoder for the `audi` format: an `audit_log.event` command, which lists the entities that one action affected.
import { type AuditRecord, asText, type Json, member, parseTime } from '@annals/record';
import { countFields, type FieldChange } from '../changes.ts';
import { type EntityDraft, finish } from '../draft.ts';
import { labelledByEntities } from '../labels.ts';
import type { Rules } from '../rules.ts';
import { check, checkEach, checkEntityCount } from '../schema.ts';
import { bulk, command, entity, fieldChange, scopeOf } from './schema.ts';

const ACTOR_TYPES = { USER: 'user', SYSTEM: 'system', AI: 'ai' } as const;

interface Touched {
  resource: string;
  entities: EntityDraft[];
}

function stepsIn(changes: Json[], index: number): FieldChange[] {
  const steps = checkEach(fieldChange, changes, ['payload', 'entities', index, 'changes']);
  return steps.map((step) => ({ field: step.field, old: step.old ?? undefined, new: step.new ?? undefined }));
}

function listedIn(payload: Json | undefined): Touched {
  const { entityType, entities } = check(bulk, payload, ['payload']);
  checkEntityCount(entities, 'payload.entities');
  return {
    resource: entityType,
    entities: checkEach(entity, entities, ['payload', 'entities']).map(({ id, changes, context }, index) => ({
      id,
      changes: changes ? countFields({ steps: stepsIn(changes, index) }) : null,
      context,
    })),
  };
}

export function readAudiCommand(json: Json, rules: Rules): AuditRecord {
  const { payload, metadata } = check(command, json);
  const { event, initiator, project } = payload;
  const web = initiator.metadata?.web;
  const touched = listedIn(metadata.schemaVersion === '1' ? scopeOf(payload) : member(json, 'payload'));

  return finish(
    {
      format: 'audi',
      identity: [payload.auditEventId],
      eventId: payload.auditEventId,
      eventType: event.type,
      operationId: payload.operationId,
      occurredAt: parseTime(payload.occurredAt),
      tenantId: payload.team?.uuid,
      projectId: project?.uuid,
      actorType: ACTOR_TYPES[initiator.type],
      actorId: initiator.uuid,
      ip: web?.remoteAddress,
      userAgent: web?.userAgent,
      path: web?.url,
      producer: asText(metadata.producedBy),
      redactedPayload: rules.redactor.value(payload.details ?? null, labelledByEntities(touched, rules.redactor)),
      metadata: {
        group: event.group,
        schemaVersion: event.schemaVersion,
        branch: project?.branch ?? null,
        originatedFrom: asText(metadata.originatedFrom),
      },
      ...touched,
    },
    rules,
  );
}
