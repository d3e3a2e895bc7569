// The schemas and types of the SQS queue's messages, under the names that its existing publishers use. The schemas are
// built from the decoder's own, so the kit and Annals can't disagree.
import {
  basePayloadSchema,
  commandSchema,
  deriveVersion1Entities,
  fullPayloadSchema,
  GROUPS,
  MESSAGE_TYPE,
  QUEUE_NAME,
  WELL_KNOWN_ACTORS,
} from '@annals/formats/audi';
import { z } from 'zod';

/** The queue's name, without the resource prefix. */
export const AUDIT_LOG_COMMAND_QUEUE_NAME = QUEUE_NAME;
/** The values that `event.group` may have. */
export const AUDIT_LOG_EVENT_GROUPS = GROUPS;
/** The zod schema of a version 2 payload, which lists its entities. */
export const AUDIT_EVENT_PAYLOAD_SCHEMA = fullPayloadSchema;

const legacyPayload = basePayloadSchema.safeExtend({
  entityType: z.never().optional(),
  entities: z.never().optional(),
});

/** The zod schema of a payload of version 1 or 2. */
export const AUDIT_EVENT_PAYLOAD_SCHEMA_ANY_VERSION = z.union([fullPayloadSchema, legacyPayload]);

type ParsedPayload = z.output<typeof fullPayloadSchema>;
type WithOptionalRecord<T, Key extends keyof T> = Omit<T, Key> & {
  [Name in Key]?: Record<string, unknown> | null | undefined;
};

/** One entity that an event is about. Each entity becomes a row. */
export type AuditLogEntity = WithOptionalRecord<ParsedPayload['entities'][number], 'context'>;
/** The old and new value of one of an entity's fields. */
export type AuditLogEntityChange = NonNullable<AuditLogEntity['changes']>[number];
/** A version 2 payload, as `publishAuditEvent` takes it. */
export type AuditLogEventInput = WithOptionalRecord<Omit<ParsedPayload, 'entities'>, 'details'> & {
  entities: AuditLogEntity[];
};
/** A version 1 payload, which has no `entityType` or `entities`. */
export type LegacyAuditLogEventInput = z.output<typeof basePayloadSchema>;

const createMetadataSchema = <Version extends string>(version: Version) =>
  commandSchema.shape.metadata.extend({ schemaVersion: z.literal(version), correlationId: z.string().nullish() });
const envelope = commandSchema.extend({ id: z.string().optional(), timestamp: z.string().optional() });
const consumerSchema = envelope.extend({ metadata: createMetadataSchema('2'), payload: fullPayloadSchema });
/** A publisher may leave out the metadata, which is filled in for it. */
const publisherSchema = consumerSchema.extend({ metadata: createMetadataSchema('2').partial().optional() });
const anyVersion = z.union([consumerSchema, envelope.extend({ metadata: createMetadataSchema('1') })]);

/** The zod schemas of a whole version 2 message, keyed by the message type. */
export const AuditEvents = { [MESSAGE_TYPE]: { consumerSchema, publisherSchema, schemaVersion: '2' } } as const;
/** The same as `AuditEvents`, except that `consumerSchema` also accepts a version 1 message. */
export const AuditEventsAnyVersion = {
  [MESSAGE_TYPE]: { ...AuditEvents[MESSAGE_TYPE], consumerSchema: anyVersion },
} as const;

/** A message whose id, timestamp and metadata may still be missing. */
export type AuditLogEventPublisherMessage = z.output<typeof publisherSchema>;

/** A whole message, as it is sent to the queue. */
export interface AuditLogEventConsumerMessage {
  id: string;
  timestamp: string;
  type: typeof MESSAGE_TYPE;
  payload: AuditLogEventInput;
  metadata: { schemaVersion: '2'; producedBy: string; originatedFrom: string; correlationId: string };
}

/** Returns whether the payload is of version 1, which has no `entities`. */
export function isLegacyAuditEventPayload(
  payload: AuditLogEventInput | LegacyAuditLogEventInput,
): payload is LegacyAuditLogEventInput {
  return !('entities' in payload) || payload.entities === undefined;
}

/**
 * Converts a version 1 payload to version 2. Its one entity is its project, or else its team, or else its initiator. A
 * version 2 payload is returned unchanged.
 */
export function upgradeAuditEventPayload(payload: AuditLogEventInput | LegacyAuditLogEventInput): AuditLogEventInput {
  return isLegacyAuditEventPayload(payload) ? { ...payload, ...deriveVersion1Entities(payload) } : payload;
}

export interface SystemInitiator {
  type: 'SYSTEM';
  uuid: string;
  metadata: Record<string, never>;
}

export interface AiInitiator extends Omit<SystemInitiator, 'type'> {
  type: 'AI';
}

/** Returns the `initiator` for an event that the system caused by itself, as in a scheduled job. */
export const systemInitiator = (): SystemInitiator => ({
  type: 'SYSTEM',
  uuid: WELL_KNOWN_ACTORS.SYSTEM,
  metadata: {},
});

/** Returns the `initiator` for an event that an AI caused. */
export const aiInitiator = (): AiInitiator => ({ type: 'AI', uuid: WELL_KNOWN_ACTORS.AI, metadata: {} });
