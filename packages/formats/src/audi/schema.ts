// The only definition of the `audit_log.event` contract. The decoder and the publisher in `@annals/client` both use it.
// These schemas transform no value, so the publisher can send what they return.
import { fitsLength } from '@annals/record';
import { z } from 'zod';
import { anyList, anyObject, isNumber, must, name, timeText } from '../schema.ts';

export const QUEUE_NAME = 'audi-audit_log_command';
export const MESSAGE_TYPE = 'audit_log.event';
export const GROUPS = ['project', 'team', 'user'] as const;
export const WELL_KNOWN_ACTORS = {
  SYSTEM: '11111111-1111-4111-8111-111111111111',
  AI: '22222222-2222-4222-8222-222222222222',
} as const;

export const buildQueueName = (prefix: string | undefined): string => (prefix ? `${prefix}_${QUEUE_NAME}` : QUEUE_NAME);

const uuid = z.guid(must('be a UUID'));
const uuidV7 = z.uuidv7(must('be a UUID v7'));
const text = z.string().nullish();

const scalar = z
  .custom<string | number | boolean>(
    (value) => typeof value === 'string' || typeof value === 'boolean' || isNumber(value),
    must('be a string, a number or a boolean'),
  )
  .nullish();

export const fieldChangeSchema = z.object({ field: name, old: scalar, new: scalar });

/**
 * The items of `changes` are not validated here. The decoder validates them one by one, to stop at the first bad one.
 */
export const entitySchema = z.object({
  id: z.string().refine((id) => id !== '' && fitsLength(id, 36), 'must be 1 to 36 characters long'),
  changes: anyList.nullish(),
  context: anyObject.nullish(),
});

const NO_ENTITIES_MESSAGE = 'must have at least one item';

/** The fields that version 2 added to the payload. The decoder validates the items of `entities` one by one. */
export const bulkFieldsSchema = z.object({
  entityType: z
    .string()
    .regex(/^(?=.{1,64}$)[a-z][a-z0-9]*(?:_[a-z0-9]+)*$/, 'must be a snake_case slug of at most 64 characters'),
  entities: anyList.refine((entities) => entities.length > 0, NO_ENTITIES_MESSAGE),
});

const commonFieldsSchema = z.object({
  auditEventId: uuidV7,
  operationId: uuidV7.nullish(),
  event: z.object({ group: z.enum(GROUPS), type: name, schemaVersion: z.int(must('be an integer')) }),
  occurredAt: timeText,
  team: z.object({ uuid }).nullish(),
  project: z.object({ uuid, branch: z.object({ uuid, name: z.string() }).nullish() }).nullish(),
  initiator: z.object({
    type: z.enum(['USER', 'SYSTEM', 'AI']),
    uuid,
    metadata: z.object({ web: z.object({ remoteAddress: text, userAgent: text, url: text }).nullish() }).nullish(),
  }),
  details: anyObject.nullish(),
});

export type AudiPayload = z.output<typeof commonFieldsSchema>;

function checkAcrossFields(
  { event: { group }, team, project, initiator }: AudiPayload,
  context: z.RefinementCtx,
): void {
  const addIssue = (path: string[], message: string): void => context.addIssue({ code: 'custom', path, message });
  const scopes = [
    ['team', team, group !== 'user'],
    ['project', project, group === 'project'],
  ] as const;
  for (const [field, value, required] of scopes) {
    if (Boolean(value) === required) continue;
    addIssue([field], `${required ? 'is required' : 'must be null'} when payload.event.group is "${group}"`);
  }
  const { type } = initiator;
  if (type === 'USER' || initiator.uuid === WELL_KNOWN_ACTORS[type]) return;
  addIssue(['initiator', 'uuid'], `must be ${WELL_KNOWN_ACTORS[type]} when payload.initiator.type is "${type}"`);
}

/** The fields that both versions share. A version 1 payload has no others. */
export const basePayloadSchema = commonFieldsSchema.superRefine(checkAcrossFields);

/**
 * A complete version 2 payload, for the publisher. This schema reports every bad item, which would cost too much for a
 * message from a bus.
 */
export const fullPayloadSchema = basePayloadSchema.safeExtend({
  entityType: bulkFieldsSchema.shape.entityType,
  entities: z.array(entitySchema.extend({ changes: z.array(fieldChangeSchema).nullish() })).min(1, NO_ENTITIES_MESSAGE),
});

export const commandSchema = z.object({
  type: z.literal(MESSAGE_TYPE),
  metadata: z.object({ schemaVersion: z.enum(['1', '2']), producedBy: text, originatedFrom: text }),
  payload: basePayloadSchema,
});

/**
 * A version 1 payload lists no entities, so its one entity is its narrowest scope: the project, or else the team, or
 * else the initiator.
 */
export function deriveVersion1Entities({ event, project, team, initiator }: AudiPayload): {
  entityType: string;
  entities: { id: string }[];
} {
  return { entityType: event.group, entities: [{ id: (project ?? team ?? initiator).uuid }] };
}
