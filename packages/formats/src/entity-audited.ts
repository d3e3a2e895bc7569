import { type AuditRecord, asText, factsText, hashedId, isObject, type Json, member, toUuid } from '@annals/record';
import { z } from 'zod';
import { stepsBetween } from './changes.ts';
import { type Draft, finish } from './draft.ts';
import { BUILT_IN_RULES, type Rules } from './rules.ts';
import { anyObject, check, id, name, optionalId, optionalText, time } from './schema.ts';

export const ENTITY_VERBS = { INSERT: 'created', UPDATE: 'updated', DELETE: 'deleted' } as const;

const auditData = z.object({
  entityName: name,
  entityId: id,
  operation: z.enum(['INSERT', 'UPDATE', 'DELETE']),
  oldValues: anyObject.nullish(),
  newValues: anyObject.nullish(),
  userId: optionalId,
  ip: optionalText,
  timestamp: time,
});

const envelope = z.object({ id: optionalId, metadata: anyObject.nullish() });

export function readEntityAudited(json: Json, rules: Rules): AuditRecord {
  const whole = check(anyObject, json);
  const holders = Object.hasOwn(whole, 'entityName') ? [] : ['data', 'payload'].filter((key) => isObject(whole[key]));
  const holder = holders.find((key) => member(whole[key], 'entityName') !== undefined) ?? holders[0];
  const data = holder ? check(auditData, whole[holder], [holder]) : check(auditData, whole);
  const { id: envelopeId, metadata } = check(envelope, holder ? whole : {});

  const draft = (eventId: string): Draft => ({
    format: 'entity-audited',
    identity: [eventId],
    eventId,
    eventType: `${data.entityName}.${ENTITY_VERBS[data.operation]}`,
    occurredAt: data.timestamp,
    actorId: data.userId,
    ip: data.ip,
    resource: data.entityName,
    resourceId: data.entityId,
    changes: { steps: stepsBetween(data.oldValues, data.newValues) },
    producer: asText(member(metadata, 'producedBy')),
    metadata,
  });
  if (envelopeId !== null) return finish(draft(envelopeId), rules);

  // Redacted, so that the id gives no way to test guesses at a secret. By the built-in rules, so that
  // a change of settings doesn't turn a redelivery into a new event.
  const unnamed = finish(draft(''), BUILT_IN_RULES);
  const eventId = toUuid(hashedId(factsText(unnamed.facts)));
  if (rules.redactor !== BUILT_IN_RULES.redactor) return finish(draft(eventId), rules);
  return { ...unnamed, identity: [eventId], facts: { ...unnamed.facts, eventId } };
}
