// The decoder for the `native` format, whose fields have the same names as a row's facts.
import { ACTIONS, ACTOR_TYPES, type AuditRecord, type Json, withBudget } from '@annals/record';
import { z } from 'zod';
import { type Changes, changesIn, countFields, stepsBetween } from './changes.ts';
import { firstText, keysOf } from './derive.ts';
import { addToMetadata, type EntityDraft, finish } from './draft.ts';
import { labelledByEntities } from './labels.ts';
import type { Rules } from './rules.ts';
import {
  anyJson,
  anyList,
  anyObject,
  check,
  checkEach,
  checkEntityCount,
  id,
  must,
  name,
  optionalId,
  optionalText,
  time,
} from './schema.ts';

const STATUS_RULE = must('be an integer from 100 to 599');

const entry = z.object({
  eventId: id,
  eventType: name,
  occurredAt: time,
  action: z.enum(ACTIONS).nullish(),
  tenantId: optionalId,
  projectId: optionalId,
  vendorId: optionalId,
  actorType: z.enum(ACTOR_TYPES).nullish(),
  actorId: optionalId,
  actorEmail: optionalText,
  source: optionalText,
  producer: optionalText,
  requestId: optionalId,
  operationId: optionalId,
  method: optionalText,
  route: optionalText,
  path: optionalText,
  statusCode: z.int(STATUS_RULE).min(100, STATUS_RULE).max(599, STATUS_RULE).nullish(),
  ip: optionalText,
  userAgent: optionalText,
  resource: optionalText,
  resourceId: optionalId,
  subject: optionalId,
  dataSubjectId: optionalId,
  purpose: optionalText,
  recipient: optionalId,
  changes: anyJson.optional(),
  context: anyObject.nullish(),
  payload: anyJson.optional(),
  metadata: anyObject.nullish(),
  entities: anyList.nullish(),
});

const entity = z.object({ id, changes: anyJson.optional(), context: anyObject.nullish() });
const fieldChange = z.object({ field: name, old: anyJson.optional(), new: anyJson.optional() });

const rowChanges = z.strictObject(
  {
    from: anyObject.nullish(),
    to: anyObject.nullish(),
    changedFields: anyList.nullish(),
    reason: anyJson.optional(),
    delta: anyJson.optional(),
  },
  must('be an object of from, to, changedFields, reason and delta alone, or an array of {field, old, new}'),
);

/** Accepts changes in either form: `{from, to, …}` as a row shows them, or a list of `{field, old, new}`. */
function readChanges(json: Json | undefined, path: PropertyKey[]): Changes | null {
  if (json === undefined || json === null) return null;
  if (Array.isArray(json)) return countFields({ steps: checkEach(fieldChange, json, path) });
  const { from, to, changedFields, reason, delta } = check(rowChanges, json, path);
  const fields = changedFields && checkEach(name, changedFields, [...path, 'changedFields']);
  return countFields({ steps: stepsBetween(from, to), changedFields: fields, reason, delta });
}

function readEntities(entities: Json[]): EntityDraft[] {
  checkEntityCount(entities, 'entities');
  return checkEach(entity, entities, ['entities']).map(({ id, changes, context }, index) => ({
    id,
    changes: readChanges(changes, ['entities', index, 'changes']),
    context,
  }));
}

/** The resource is the first segment of a dotted type. A captured request such as `http.post` has no resource. */
function resourceOf(eventType: string): string | null {
  const [first, second] = eventType.split('.', 2);
  return first && first !== 'http' && second !== undefined ? first : null;
}

/** Decodes JSON that came from `parseJson`, which has already counted it towards the message's limits. */
export function readParsedNative(json: Json, rules: Rules): AuditRecord {
  const whole = check(anyObject, json);
  const { changes, entities: rawEntities, payload: rawPayload = null, ...stated } = check(entry, whole);
  const entities = readEntities(rawEntities ?? []);
  const { resourceId, subject, context } = stated;
  const payload = rules.redactor.value(
    rawPayload,
    labelledByEntities({ resourceId, subject, context, entities }, rules.redactor),
  );
  const resource = stated.resource ?? resourceOf(stated.eventType);
  const unknown = Object.entries(whole).filter(([key]) => !Object.hasOwn(entry.shape, key));

  return finish(
    {
      ...stated,
      format: 'native',
      identity: [stated.producer, stated.eventId],
      resource,
      resourceId: stated.resourceId ?? firstText(payload, [keysOf(resource ?? '').id, 'id']),
      actorId: stated.actorId ?? firstText(payload, ['actorId']),
      vendorId: stated.vendorId ?? firstText(payload, ['vendorId']),
      changes: readChanges(changes, ['changes']) ?? changesIn(rawPayload, payload),
      redactedPayload: payload,
      metadata: addToMetadata(stated.metadata, unknown),
      entities,
    },
    rules,
  );
}

/**
 * Decodes a message that a program has built in memory, as the publisher kit does. The JSON is counted towards the same
 * limits that will apply once it is serialised and sent.
 */
export function readNative(json: Json, rules: Rules): AuditRecord {
  return withBudget((budget) => {
    budget.countTree(json);
    return readParsedNative(json, rules);
  });
}
