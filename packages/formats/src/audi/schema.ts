import { fits } from '@annals/record';
import { z } from 'zod';
import { anyList, anyObject, isNumber, must, name, optionalText, time } from '../schema.ts';

export const WELL_KNOWN_ACTORS = {
  SYSTEM: '11111111-1111-4111-8111-111111111111',
  AI: '22222222-2222-4222-8222-222222222222',
} as const;

const uuid = z.guid(must('be a UUID'));
const uuidV7 = z.uuidv7(must('be a UUID v7'));

const scalar = z
  .custom<string | number | boolean>(
    (value) => typeof value === 'string' || typeof value === 'boolean' || isNumber(value),
    must('be a string, a number or a boolean'),
  )
  .nullish()
  .transform((value) => value ?? undefined);

export const fieldChange = z.object({ field: name, old: scalar, new: scalar });

export const entity = z.object({
  id: z.string().refine((id) => id !== '' && fits(id, 36), 'must be 1 to 36 characters long'),
  changes: anyList.nullish(),
  context: anyObject.nullish(),
});

/** What version 2 added to the payload. */
export const bulk = z.object({
  entityType: z
    .string()
    .regex(/^(?=.{1,64}$)[a-z][a-z0-9]*(?:_[a-z0-9]+)*$/, 'must be a snake_case slug of at most 64 characters'),
  entities: anyList.refine((entities) => entities.length > 0, 'must have at least one item'),
});

const web = z.object({ remoteAddress: optionalText, userAgent: optionalText, url: optionalText });

export const command = z.object({
  type: z.literal('audit_log.event'),
  metadata: z.object({ schemaVersion: z.enum(['1', '2']), producedBy: optionalText, originatedFrom: optionalText }),
  payload: z.object({
    auditEventId: uuidV7,
    operationId: uuidV7.nullish(),
    event: z.object({
      group: z.enum(['project', 'team', 'user']),
      type: name,
      schemaVersion: z.int(must('be an integer')),
    }),
    occurredAt: time,
    team: z.object({ uuid }).nullish(),
    project: z.object({ uuid, branch: z.object({ uuid, name: z.string() }).nullish() }).nullish(),
    initiator: z.object({
      type: z.enum(['USER', 'SYSTEM', 'AI']),
      uuid,
      metadata: z.object({ web: web.nullish() }).nullish(),
    }),
    details: anyObject.nullish(),
  }),
});

export type Payload = z.output<typeof command>['payload'];
