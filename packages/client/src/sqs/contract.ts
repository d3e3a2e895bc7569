// The contract of the queue, under the names that its publishers know. Every rule is the decoder's own.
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

export const AUDIT_LOG_COMMAND_QUEUE_NAME = QUEUE_NAME;
export const AUDIT_LOG_EVENT_GROUPS = GROUPS;
export const AUDIT_EVENT_PAYLOAD_SCHEMA = fullPayloadSchema;

const legacyPayload = basePayloadSchema.safeExtend({
  entityType: z.never().optional(),
  entities: z.never().optional(),
});

export const AUDIT_EVENT_PAYLOAD_SCHEMA_ANY_VERSION = z.union([fullPayloadSchema, legacyPayload]);

type Parsed = z.output<typeof fullPayloadSchema>;
type Loose<T, Key extends keyof T> = Omit<T, Key> & { [Name in Key]?: Record<string, unknown> | null | undefined };

export type AuditLogEntity = Loose<Parsed['entities'][number], 'context'>;
export type AuditLogEntityChange = NonNullable<AuditLogEntity['changes']>[number];
export type AuditLogEventInput = Loose<Omit<Parsed, 'entities'>, 'details'> & { entities: AuditLogEntity[] };
export type LegacyAuditLogEventInput = z.output<typeof basePayloadSchema>;

const metadataOf = <Version extends string>(version: Version) =>
  commandSchema.shape.metadata.extend({ schemaVersion: z.literal(version), correlationId: z.string().nullish() });
const envelope = commandSchema.extend({ id: z.string().optional(), timestamp: z.string().optional() });
const consumerSchema = envelope.extend({ metadata: metadataOf('2'), payload: fullPayloadSchema });
/** A publisher needn't give what is filled in for it. */
const publisherSchema = consumerSchema.extend({ metadata: metadataOf('2').partial().optional() });
const anyVersion = z.union([consumerSchema, envelope.extend({ metadata: metadataOf('1') })]);

export const AuditEvents = { [MESSAGE_TYPE]: { consumerSchema, publisherSchema, schemaVersion: '2' } } as const;
export const AuditEventsAnyVersion = {
  [MESSAGE_TYPE]: { ...AuditEvents[MESSAGE_TYPE], consumerSchema: anyVersion },
} as const;

export type AuditLogEventPublisherMessage = z.output<typeof publisherSchema>;

export interface AuditLogEventConsumerMessage {
  id: string;
  timestamp: string;
  type: typeof MESSAGE_TYPE;
  payload: AuditLogEventInput;
  metadata: { schemaVersion: '2'; producedBy: string; originatedFrom: string; correlationId: string };
}

export function isLegacyAuditEventPayload(
  payload: AuditLogEventInput | LegacyAuditLogEventInput,
): payload is LegacyAuditLogEventInput {
  return !('entities' in payload) || payload.entities === undefined;
}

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

export const systemInitiator = (): SystemInitiator => ({
  type: 'SYSTEM',
  uuid: WELL_KNOWN_ACTORS.SYSTEM,
  metadata: {},
});
export const aiInitiator = (): AiInitiator => ({ type: 'AI', uuid: WELL_KNOWN_ACTORS.AI, metadata: {} });
