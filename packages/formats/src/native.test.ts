import { native } from '@annals/testkit/messages';
import { expect, test } from 'vitest';
import { decodeRows, findRejection } from './rows.fixture.ts';

const decodeRow = (fields) => decodeRows('native', native(fields))[0];

test('facts that the message leaves out are derived from the type and the payload', () => {
  const payload = { orderId: 7, id: 'x', orderNumber: 1042, actorId: 'u1', vendorId: 'v1' };
  expect(decodeRow({ payload })).toMatchObject({
    resource: 'order',
    resourceId: '7',
    subject: '1042',
    actorId: 'u1',
    actorType: 'user',
    vendorId: 'v1',
    action: 'update',
    entityCount: 1,
  });
  expect(decodeRow({ eventType: 'http.post', entities: [] })).toMatchObject({
    resource: null,
    actorType: 'system',
    action: 'create',
  });
});

test('a stated fact takes precedence over a derived one', () => {
  const stated = { resource: 'r', resourceId: 'i', subject: 's', actorType: 'admin', action: 'other' };
  expect(decodeRow({ ...stated, payload: { id: 1, name: 'n' } })).toMatchObject(stated);
});

test.each([
  ['a.added.v3', 'create'],
  ['FileViewed', 'read'],
  ['a.password_changed', 'update'],
  ['http.delete', 'delete'],
  ['a.unread', 'other'],
  ['created.report', 'other'],
])('the type %s has the action %s', (eventType, action) => {
  expect(decodeRow({ eventType }).action).toBe(action);
});

test.each([
  [
    { previousStatus: 'new', status: 'paid', previousTotal: 1, newTotal: 2, total: 9, reason: 'r' },
    {
      from: { status: 'new', total: 1 },
      to: { status: 'paid', total: 2 },
      changedFields: ['status', 'total'],
      reason: 'r',
    },
  ],
  [{ changedFields: ['b', 'a'] }, { changedFields: ['a', 'b'] }],
  [{ quantityDelta: 0 }, { delta: 0 }],
  [{ reason: 'alone', previously: 1 }, null],
  [
    { key: 'smtp.password', previousValue: 'a', newValue: 'b' },
    { from: { value: '[REDACTED]' }, to: { value: '[REDACTED]' }, changedFields: ['value'] },
  ],
])('the payload %j gives the changes %j', (payload, changes) => {
  expect(decodeRow({ payload }).changes).toEqual(changes);
});

test('the subject comes from the context first, and is never a redacted value', () => {
  expect(decodeRow({ context: { email: 'c' }, payload: { name: 'p' } }).subject).toBe('c');
  expect(decodeRow({ eventType: 'card.added', payload: { cardNumber: '4111', slug: 'visa' } }).subject).toBe('visa');
});

test('an unknown field, and an ip that is not an address, are kept in the metadata', () => {
  const row = decodeRow({ ip: 'proxy', shard: 3, region: 'eu', metadata: { region: 'us' } });
  expect(row.ip).toBeNull();
  expect(row.metadata).toEqual({ rawIp: 'proxy', shard: 3, region: 'us', _region: 'eu' });
});

test('a numeric id of any size keeps its digits, and an empty id becomes null', () => {
  const text = JSON.stringify(native({ actorId: '@', tenantId: '' })).replace('"@"', '18446744073709551617');
  expect(decodeRows('native', text)).toMatchObject([{ actorId: '18446744073709551617', tenantId: null }]);
});

test('a payload is replaced by a marker if its size in bytes after redaction is over the limit', () => {
  expect(decodeRow({ payload: 'é'.repeat(4095) }).payload).toHaveLength(4095);
  expect(decodeRow({ payload: 'é'.repeat(4096) }).payload).toEqual({ _truncated: true, bytes: 8194 });
  expect(decodeRow({ payload: { token: 'x'.repeat(9000) } }).payload).toEqual({ token: '[REDACTED]' });
});

test('the user agent and path are truncated without splitting a character', () => {
  expect(decodeRow({ userAgent: '😀'.repeat(3000), path: 'p'.repeat(3000) })).toMatchObject({
    userAgent: '😀'.repeat(2048),
    path: 'p'.repeat(2048),
  });
});

test.each([
  [{ eventId: undefined }, 'invalid_message: eventId is required'],
  [{ occurredAt: 5 }, 'invalid_message: occurredAt must be an RFC 3339 time, as a string'],
  [{ statusCode: 99 }, 'invalid_message: statusCode must be an integer from 100 to 599'],
  [{ statusCode: 200.5 }, 'invalid_message: statusCode must be an integer from 100 to 599'],
  [{ entities: [{}] }, 'invalid_message: entities[0].id is required'],
  [{ actorId: 'a'.repeat(1025) }, 'too_large: actorId is longer than 1,024 characters'],
  [{ payload: 'x'.repeat(2 ** 23) }, 'too_large: The message is larger than 8 MiB'],
])('a bad message is rejected, naming the field and the rule (%#)', (fields, rejection) => {
  expect(findRejection('native', native(fields))).toBe(rejection);
});
