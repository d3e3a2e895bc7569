import { audi, PROJECT, TEAM, times, USER, uuidV7 } from '@annals/testkit/messages';
import { expect, test } from 'vitest';
import { decodeRows, findRejection } from '../rows.fixture.ts';

const event = (group) => ({ group, type: 'thing.updated', schemaVersion: 1 });

test('each entity becomes a row that also has the facts of the whole event', () => {
  const web = { remoteAddress: '::ffff:192.0.2.9', userAgent: 'curl', url: '/keys?api_key=1' };
  const rows = decodeRows(
    'audi',
    audi({
      operationId: uuidV7(2),
      initiator: { type: 'USER', uuid: USER, metadata: { web } },
      entities: [{ id: '1', context: { keyName: 'home.title' } }, { id: '01' }],
      details: { via: 'api' },
    }),
  );
  const shared = {
    eventId: uuidV7(1),
    operationId: uuidV7(2),
    eventType: 'keys.deleted',
    action: 'delete',
    tenantId: TEAM,
    projectId: PROJECT,
    actorId: USER,
    ip: '192.0.2.9',
    path: '/keys?api_key=[REDACTED]',
    producer: 'editor',
    entityCount: 2,
    payload: { via: 'api' },
    metadata: { group: 'project', schemaVersion: 1, branch: null, originatedFrom: 'editor' },
  };
  expect(rows).toMatchObject([
    { ...shared, resourceId: '1', subject: 'home.title' },
    { ...shared, resourceId: '01', subject: null, context: null },
  ]);
});

test('a retry in a new envelope gives the same rows', () => {
  expect(decodeRows('audi', audi({}, { correlationId: 'a' }))).toEqual(
    decodeRows('audi', audi({}, { correlationId: 'b' })),
  );
});

test('entities with the same id merge, keeping the first old value, the last new value and the later context', () => {
  const entities = [
    { id: 'a', changes: [{ field: 'x', old: 1, new: 2 }], context: { p: 1, q: 1 } },
    { id: 'b', changes: null, context: null },
    {
      id: 'a',
      changes: [
        { field: 'x', old: 2, new: 3 },
        { field: 'y', new: true },
      ],
      context: { q: 2 },
    },
  ];
  const [a, b] = decodeRows('audi', audi({ entities }));
  expect(a.changes).toEqual({ from: { x: 1 }, to: { x: 3, y: true }, changedFields: ['x', 'y'] });
  expect(a).toMatchObject({ context: { p: 1, q: 2 }, entityCount: 2 });
  expect(b).toMatchObject({ resourceId: 'b', changes: null });
});

test.each([
  ['project', {}, PROJECT],
  ['team', { project: null }, TEAM],
  ['user', { project: null, team: null }, USER],
])('a version 1 event of the group %s has that scope as its resource', (group, scope, resourceId) => {
  const message = audi(
    { event: event(group), entityType: undefined, entities: undefined, ...scope },
    { schemaVersion: '1' },
  );
  expect(decodeRows('audi', message)).toMatchObject([{ resource: group, resourceId }]);
});

test('a large payload is whole on the first row only, and the others point to it', () => {
  const details = { text: 'x'.repeat(9000) };
  const [first, second] = decodeRows('audi', audi({ details, entities: [{ id: 'a' }, { id: 'b' }] }));
  expect(first.payload).toEqual(details);
  expect(second.payload).toEqual({ _truncated: true, bytes: 9011, rowId: first.id });
});

test.each([
  [{ auditEventId: USER }, 'payload.auditEventId must be a UUID v7'],
  [{ operationId: 'op' }, 'payload.operationId must be a UUID v7'],
  [{ project: null }, 'payload.project is required when payload.event.group is "project"'],
  [{ event: event('team') }, 'payload.project must be null'],
  [{ event: event('user'), project: null }, 'payload.team must be null'],
  [{ initiator: { type: 'SYSTEM', uuid: USER } }, 'payload.initiator.uuid must be 11111111-'],
  [{ initiator: { type: 'AI', uuid: USER } }, 'payload.initiator.uuid must be 22222222-'],
  [{ entityType: 'TeamMember' }, 'payload.entityType must be a snake_case slug'],
  [{ entityType: 'a'.repeat(65) }, 'payload.entityType must be a snake_case slug'],
  [{ entities: [] }, 'payload.entities must have at least one item'],
  [{ entities: [{ id: 'a' }, { id: 7 }] }, 'payload.entities[1].id must be a string'],
  [{ entities: [{ id: 'a'.repeat(37) }] }, 'payload.entities[0].id must be 1 to 36 characters'],
  [
    { entities: [{ id: 'a', changes: [{ field: 'f', new: [] }] }] },
    'payload.entities[0].changes[0].new must be a string,',
  ],
])('a payload that breaks the contract is rejected, naming the field and the rule (%#)', (payload, expectedMessage) => {
  expect(findRejection('audi', audi(payload))).toContain(`invalid_message: ${expectedMessage}`);
});

test('an unknown version is refused', () => {
  expect(findRejection('audi', audi({}, { schemaVersion: '3' }))).toContain(
    'metadata.schemaVersion must be "1" or "2"',
  );
});

test('a message with too many entities, or too many bytes of rows, is rejected as too large', () => {
  const entities = (count) => times(count, (id) => ({ id: `${id}` }));
  expect(findRejection('audi', audi({ entities: entities(100_001) }))).toMatch(/^too_large: .*more than 100,000/);
  const details = { text: 'x'.repeat(8000) };
  expect(findRejection('audi', audi({ entities: entities(40_000), details }))).toMatch(/^too_large: .*256 MiB/);
});
