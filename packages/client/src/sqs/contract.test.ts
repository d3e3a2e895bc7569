import { BUILT_IN_RULES, normalise } from '@annals/formats';
import { audi, PROJECT, TEAM, toBytes, USER, uuidV7 } from '@annals/testkit/messages';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  AUDIT_EVENT_PAYLOAD_SCHEMA,
  AUDIT_EVENT_PAYLOAD_SCHEMA_ANY_VERSION,
  AuditEvents,
  AuditEventsAnyVersion,
  aiInitiator,
  isLegacyAuditEventPayload,
  systemInitiator,
  upgradeAuditEventPayload,
} from './contract.ts';

const { consumerSchema, publisherSchema } = AuditEvents['audit_log.event'];

test('the schemas accept exactly the messages that the decoder accepts', async () => {
  const payloads = fc.record(
    {
      auditEventId: fc.constantFrom(uuidV7(2), TEAM),
      event: fc.record({
        group: fc.constantFrom('project', 'team', 'user', 'org'),
        type: fc.constant('a.b'),
        schemaVersion: fc.constant(1),
      }),
      occurredAt: fc.constantFrom('2026-02-28T10:00:00+02:00', '2026-02-30T10:00:00Z'),
      team: fc.constantFrom(null, { uuid: TEAM }),
      project: fc.constantFrom(null, { uuid: PROJECT }),
      initiator: fc.constantFrom(systemInitiator(), aiInitiator(), { ...aiInitiator(), uuid: USER }),
      entityType: fc.constantFrom('team_member', 'TeamMember', undefined),
      entities: fc.constantFrom(
        [],
        [{ id: 7 }],
        [{ id: '7', changes: [{ field: 'a', new: [] }] }],
        [{ id: '7', changes: null }],
      ),
    },
    { requiredKeys: [] },
  );
  const verdicts = new Set();

  const check = fc.property(payloads, fc.constantFrom('1', '2', '3'), (payload, schemaVersion) => {
    const message = audi(payload, { schemaVersion });
    const isAccepted = normalise('audi', { body: toBytes(message) }, BUILT_IN_RULES).rejection === null;
    verdicts.add(`${schemaVersion} ${isAccepted}`);
    expect(AuditEventsAnyVersion['audit_log.event'].consumerSchema.safeParse(message).success).toBe(isAccepted);
    expect(consumerSchema.safeParse(message).success).toBe(isAccepted && schemaVersion === '2');
    if (schemaVersion === '2') expect(AUDIT_EVENT_PAYLOAD_SCHEMA.safeParse(message.payload).success).toBe(isAccepted);
  });
  await fc.assert(check, { seed: 3, numRuns: 600 });
  expect([...verdicts].sort()).toEqual(['1 false', '1 true', '2 false', '2 true', '3 false']);
});

test('parsing changes no value, and a publisher may leave out the metadata', () => {
  const message = audi();

  expect(consumerSchema.parse(message)).toEqual(message);
  expect(publisherSchema.safeParse({ type: message.type, payload: message.payload }).success).toBe(true);
});

test('a version 1 payload is upgraded with its narrowest scope as its entity', () => {
  const { entityType: _type, entities: _entities, ...old } = audi().payload;
  const legacy = AUDIT_EVENT_PAYLOAD_SCHEMA_ANY_VERSION.parse(old);
  const upgraded = upgradeAuditEventPayload(legacy);

  expect([legacy, upgraded].map(isLegacyAuditEventPayload)).toEqual([true, false]);
  expect(upgraded).toEqual({ ...old, entityType: 'project', entities: [{ id: PROJECT }] });
  expect(AUDIT_EVENT_PAYLOAD_SCHEMA_ANY_VERSION.safeParse({ ...upgraded, entities: [] }).success).toBe(false);
});
