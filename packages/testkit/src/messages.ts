// Builds a valid message in each format. A test passes the fields that it wants to change.
import { randomUUID } from 'node:crypto';

type Fields = Record<string, unknown>;

export const TEAM = '5b1f0c52-8e0a-4c7e-9d53-6f2a7c41e9b0';
export const PROJECT = 'c3a94d17-20be-4f68-a1d5-0e7b93f6c284';
export const USER = 'e86d2b40-7f19-4a3c-b5e2-94c0d1a7f3b6';

const STARTED = Date.now();

/**
 * Returns a time before the start of the test run. A hard-coded date would one day fall to retention, and the current
 * time would make a resent message differ from the first.
 */
export const minutesAgo = (minutes: number): string => new Date(STARTED - minutes * 60_000).toISOString();

/** Returns a name that no other test uses. */
export const unique = (prefix: string): string => `${prefix}${randomUUID().slice(0, 8)}`;

/** Returns a valid UUID v7 that ends in this number. */
export const uuidV7 = (number: number): string => `01930000-0000-7000-8000-${number.toString(16).padStart(12, '0')}`;

export const cloudEvent = (fields: Fields = {}): Fields => ({
  specversion: '1.0',
  id: 'evt_1',
  source: 'clinic/identity',
  type: 'iam.user.suspended.v1',
  time: minutesAgo(10),
  tenantid: 'north',
  actorid: 'admin_3',
  data: { userId: 'user_12' },
  ...fields,
});

export const entityAudited = (fields: Fields = {}): Fields => ({
  entityName: 'courses',
  entityId: '310',
  operation: 'UPDATE',
  oldValues: { room: 'B2' },
  newValues: { room: 'C7' },
  userId: '18',
  ip: '192.0.2.14',
  timestamp: minutesAgo(10),
  ...fields,
});

export const audi = (payload: Fields = {}, metadata: Fields = {}): Fields => ({
  id: randomUUID(),
  type: 'audit_log.event',
  timestamp: new Date().toISOString(),
  metadata: { schemaVersion: '2', producedBy: 'editor', originatedFrom: 'editor', ...metadata },
  payload: {
    auditEventId: uuidV7(1),
    occurredAt: minutesAgo(10),
    event: { group: 'project', type: 'keys.deleted', schemaVersion: 1 },
    initiator: { type: 'USER', uuid: USER, metadata: { web: null } },
    team: { uuid: TEAM },
    project: { uuid: PROJECT, branch: null },
    entityType: 'key',
    entities: [{ id: '77' }],
    ...payload,
  },
});

export const native = (fields: Fields = {}): Fields => ({
  eventId: 'evt_1',
  eventType: 'order.updated',
  occurredAt: minutesAgo(10),
  ...fields,
});

/** Returns `[make(0), make(1), …]`, with `count` items. */
export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

/** Encodes a message body. Text and bytes stay as they are, and any other value becomes JSON. */
export const toBytes = (body: unknown): Buffer =>
  Buffer.from(body instanceof Uint8Array ? body : Buffer.from(typeof body === 'string' ? body : JSON.stringify(body)));
