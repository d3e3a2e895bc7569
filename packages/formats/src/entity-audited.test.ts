import { entityAudited, minutesAgo, uuidV7 } from '@annals/testkit/messages';
import { expect, test } from 'vitest';
import { decodeRows, findRejection } from './rows.fixture.ts';
import { createRules } from './rules.ts';

const decodeRow = (message, rules) => decodeRows('entity-audited', message, {}, rules)[0];

test.each([
  ['INSERT', null, { a: 1 }, 'courses.created', 'create', { to: { a: 1 }, changedFields: ['a'] }],
  [
    'UPDATE',
    { b: null },
    { a: 2 },
    'courses.updated',
    'update',
    { from: { b: null }, to: { a: 2 }, changedFields: ['a', 'b'] },
  ],
  ['DELETE', {}, undefined, 'courses.deleted', 'delete', null],
])(
  'the operation %s gives the matching event type, action and changes',
  (operation, oldValues, newValues, eventType, action, changes) => {
    const row = decodeRow(entityAudited({ operation, oldValues, newValues }));
    expect(row).toMatchObject({
      eventType,
      action,
      resource: 'courses',
      resourceId: '310',
      actorId: '18',
      ip: '192.0.2.14',
    });
    expect(row.changes).toEqual(changes);
  },
);

test.each(['data', 'payload'])(
  'an envelope with the change under %s gives the id, producer and metadata',
  (envelopeKey) => {
    const metadata = { producedBy: 'ONE', owner: 'AUDIT' };
    expect(decodeRow({ id: 9, metadata, [envelopeKey]: entityAudited() })).toMatchObject({
      eventId: '9',
      producer: 'ONE',
      metadata,
    });
  },
);

test('a message with no id is identified by its facts, regardless of JSON layout, secrets or settings', () => {
  const message = entityAudited({ userId: null, newValues: { room: 'C7', password: 'a' } });
  const { id } = decodeRow(message);
  expect(decodeRow({ ...message, userId: undefined, entityId: 310, newValues: { password: 'b', room: 'C7' } }).id).toBe(
    id,
  );
  expect(decodeRow(message, createRules({ keys: { add: ['room'], exempt: ['password'] } })).id).toBe(id);
  expect(decodeRow({ ...message, entityId: '0310' }).id).not.toBe(id);
});

test.each([
  [entityAudited({ operation: 'UPSERT' }), 'operation must be "INSERT", "UPDATE" or "DELETE"'],
  [{ data: entityAudited({ entityId: null }) }, 'data.entityId is required'],
  [entityAudited({ oldValues: [] }), 'oldValues must be an object'],
  [[], 'The message must be an object'],
])('a bad message is rejected, naming the field and the rule (%#)', (message, expectedMessage) => {
  expect(findRejection('entity-audited', message)).toBe(`invalid_message: ${expectedMessage}`);
});

test('an envelope id that may be a counter identifies an event only together with its producer and entity', () => {
  const computeId = (producedBy, fields) =>
    decodeRow({ id: 1, metadata: { producedBy }, data: entityAudited(fields) }).id;
  const later = { timestamp: minutesAgo(5) };
  const ids = [
    ...[
      computeId('school'),
      computeId('billing'),
      computeId('school', { entityName: 'rooms' }),
      computeId('school', { entityId: '311' }),
    ],
    ...[computeId(undefined), computeId(undefined, later)],
  ];
  expect(new Set(ids).size).toBe(ids.length);
  expect(computeId('school', { newValues: { room: 'D1' }, ...later })).toBe(ids[0]);
});

test.each([
  [uuidV7(1), 1],
  ['5B1F0C528E0A4C7E9D536F2A7C41E9B0', 1],
  ['01ARZ3NDEKTSV4RRFFQ69G5FAV', 1],
  ['00000000-0000-0000-0000-000000000000', 2],
  [`${uuidV7(1)}:1`, 2],
])('the envelope id %s from two producers makes %i rows', (id, count) => {
  const ids = ['a', 'b'].map((producedBy) => decodeRow({ id, metadata: { producedBy }, data: entityAudited() }).id);
  expect(new Set(ids).size).toBe(count);
});
