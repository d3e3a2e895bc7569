import type { JsonText } from './json/canonical.ts';

export const FORMATS = ['cloudevents', 'entity-audited', 'audi', 'native'] as const;
export const ACTIONS = ['create', 'read', 'update', 'delete', 'other'] as const;
export const ACTOR_TYPES = ['user', 'system', 'ai', 'admin', 'vendor', 'customer', 'anonymous'] as const;
export const CHANNELS = ['nats', 'kafka', 'sqs', 'outbox', 'http', 'annals'] as const;

export type Format = (typeof FORMATS)[number];
export type Action = (typeof ACTIONS)[number];
export type ActorType = (typeof ACTOR_TYPES)[number];
export type Channel = (typeof CHANNELS)[number];

/** What a row says happened. Unknown is `null`, and no text is empty. */
export interface Facts {
  eventId: string;
  eventType: string;
  action: Action;
  /** Milliseconds since 1970. */
  occurredAt: number;
  tenantId: string | null;
  projectId: string | null;
  vendorId: string | null;
  actorType: ActorType | null;
  actorId: string | null;
  actorEmail: string | null;
  source: string | null;
  producer: string | null;
  requestId: string | null;
  operationId: string | null;
  method: string | null;
  route: string | null;
  path: string | null;
  statusCode: number | null;
  ip: string | null;
  userAgent: string | null;
  resource: string | null;
  resourceId: string | null;
  subject: string | null;
  entityCount: number;
  dataSubjectId: string | null;
  purpose: string | null;
  recipient: string | null;
  changes: JsonText | null;
  context: JsonText | null;
  payload: JsonText | null;
  metadata: JsonText | null;
}

/** Every fact, in the order that readers get them, with how it is held. */
export const FACT_KINDS = {
  eventId: 'text',
  eventType: 'text',
  action: 'text',
  occurredAt: 'time',
  tenantId: 'text',
  projectId: 'text',
  vendorId: 'text',
  actorType: 'text',
  actorId: 'text',
  actorEmail: 'text',
  source: 'text',
  producer: 'text',
  requestId: 'text',
  operationId: 'text',
  method: 'text',
  route: 'text',
  path: 'text',
  statusCode: 'number',
  ip: 'text',
  userAgent: 'text',
  resource: 'text',
  resourceId: 'text',
  subject: 'text',
  entityCount: 'number',
  dataSubjectId: 'text',
  purpose: 'text',
  recipient: 'text',
  changes: 'json',
  context: 'json',
  payload: 'json',
  metadata: 'json',
} as const satisfies Record<keyof Facts, 'text' | 'time' | 'number' | 'json'>;

export const FACT_NAMES = Object.keys(FACT_KINDS) as (keyof Facts)[];

/** What sets one row of a bulk event apart. Where a part is `null`, the event's own applies. */
export interface Entity {
  id: string;
  subject: string | null;
  changes: JsonText | null;
  /** Laid over the event's context, key by key. */
  context: JsonText | null;
}

/** One event in canonical form, whichever bus and format brought it: checked, redacted, and plain JSON. */
export interface AuditRecord {
  format: Format;
  /** What the format says makes two deliveries the same event. */
  identity: (string | null)[];
  /** `occurredAt` is `null` only for a CloudEvent with no time that no broker stamped. Storage then dates it. */
  facts: Omit<Facts, 'occurredAt'> & { occurredAt: number | null };
  /** Empty unless this is a bulk event. No two have the same id. */
  entities: Entity[];
  /** Whether the payload is too large to repeat, and so goes on the first entity's row alone. */
  payloadOnce: boolean;
}

/** Where a row's `ip` is: an ISO country code, and names in English. */
export type Geo = Record<'country' | 'region' | 'city', string | null>;

/** What a row's `userAgent` is. */
export type Device = Record<'type' | 'browser' | 'browserVersion' | 'os' | 'osVersion', string | null>;
