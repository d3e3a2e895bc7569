import { type AuditRecord, type Json, member, Rejected } from '@annals/record';
import { type EntityDraft, finish } from '../draft.ts';
import type { Rules } from '../rules.ts';
import { check, checkEach, checkEntityCount } from '../schema.ts';
import { bulk, command, entity, fieldChange, type Payload, WELL_KNOWN_ACTORS } from './schema.ts';

const ACTOR_TYPES = { USER: 'user', SYSTEM: 'system', AI: 'ai' } as const;

interface Touched {
  resource: string;
  entities: EntityDraft[];
}

function checkGroup({ event: { group }, team, project }: Payload): void {
  const scopes = [
    ['team', team, group !== 'user'],
    ['project', project, group === 'project'],
  ] as const;
  for (const [field, value, required] of scopes) {
    if (Boolean(value) === required) continue;
    const rule = required ? 'is required' : 'must be null';
    throw new Rejected('invalid_message', `payload.${field} ${rule} when payload.event.group is "${group}"`);
  }
}

function checkInitiator({ initiator: { type, uuid } }: Payload): void {
  if (type === 'USER' || uuid === WELL_KNOWN_ACTORS[type]) return;
  const rule = `must be ${WELL_KNOWN_ACTORS[type]} when payload.initiator.type is "${type}"`;
  throw new Rejected('invalid_message', `payload.initiator.uuid ${rule}`);
}

/** Version 1 names no entities, so it is stored against the narrowest thing that it is scoped to. */
function scopeOf({ event, project, team, initiator }: Payload): Touched {
  return {
    resource: event.group,
    entities: [{ id: (project ?? team ?? initiator).uuid, changes: null, context: null }],
  };
}

function listedIn(payload: Json | undefined): Touched {
  const { entityType, entities } = check(bulk, payload, ['payload']);
  checkEntityCount(entities, 'payload.entities');
  return {
    resource: entityType,
    entities: checkEach(entity, entities, ['payload', 'entities']).map(({ id, changes, context }, index) => ({
      id,
      changes: changes ? { steps: checkEach(fieldChange, changes, ['payload', 'entities', index, 'changes']) } : null,
      context,
    })),
  };
}

export function readAudiCommand(json: Json, rules: Rules): AuditRecord {
  const { payload, metadata } = check(command, json);
  checkGroup(payload);
  checkInitiator(payload);
  const { event, initiator, project } = payload;
  const web = initiator.metadata?.web;

  return finish(
    {
      format: 'audi',
      identity: [payload.auditEventId],
      eventId: payload.auditEventId,
      eventType: event.type,
      operationId: payload.operationId,
      occurredAt: payload.occurredAt,
      tenantId: payload.team?.uuid,
      projectId: project?.uuid,
      actorType: ACTOR_TYPES[initiator.type],
      actorId: initiator.uuid,
      ip: web?.remoteAddress,
      userAgent: web?.userAgent,
      path: web?.url,
      producer: metadata.producedBy,
      redactedPayload: rules.redactor.value(payload.details ?? null),
      metadata: {
        group: event.group,
        schemaVersion: event.schemaVersion,
        branch: project?.branch ?? null,
        originatedFrom: metadata.originatedFrom,
      },
      ...(metadata.schemaVersion === '1' ? scopeOf(payload) : listedIn(member(json, 'payload'))),
    },
    rules,
  );
}
