import { entityAudited } from '@annals/testkit/messages';
import { expect, test } from 'vitest';
import { refusalOf, rowsOf } from './rows.fixture.ts';
import { createRules } from './rules.ts';

const rowOf = (message, rules) => rowsOf('entity-audited', message, {}, rules)[0];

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
])('%s becomes its event', (operation, oldValues, newValues, eventType, action, changes) => {
  const row = rowOf(entityAudited({ operation, oldValues, newValues }));
  expect(row).toMatchObject({
    eventType,
    action,
    resource: 'courses',
    resourceId: '310',
    actorId: '18',
    ip: '192.0.2.14',
  });
  expect(row.changes).toEqual(changes);
});

test.each(['data', 'payload'])('an envelope with the change under %s gives the id, producer and metadata', (holder) => {
  const metadata = { producedBy: 'ONE', owner: 'AUDIT' };
  expect(rowOf({ id: 9, metadata, [holder]: entityAudited() })).toMatchObject({
    eventId: '9',
    producer: 'ONE',
    metadata,
  });
});

test('with no id, the facts are the identity: not their spelling, a secret or a setting', () => {
  const message = entityAudited({ userId: null, newValues: { room: 'C7', password: 'a' } });
  const { id } = rowOf(message);
  expect(rowOf({ ...message, userId: undefined, entityId: 310, newValues: { password: 'b', room: 'C7' } }).id).toBe(id);
  expect(rowOf(message, createRules({ keys: { add: ['room'], exempt: ['password'] } })).id).toBe(id);
  expect(rowOf({ ...message, entityId: '0310' }).id).not.toBe(id);
});

test.each([
  [entityAudited({ operation: 'UPSERT' }), 'operation must be "INSERT", "UPDATE" or "DELETE"'],
  [{ data: entityAudited({ entityId: null }) }, 'data.entityId is required'],
  [entityAudited({ oldValues: [] }), 'oldValues must be an object'],
  [[], 'The message must be an object'],
])('a bad message is refused by field and rule (%#)', (message, sentence) => {
  expect(refusalOf('entity-audited', message)).toBe(`invalid_message: ${sentence}`);
});
