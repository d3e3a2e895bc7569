import { BUILT_IN_RULES, createRules, normalise } from '@annals/formats';
import { minutesAgo } from '@annals/testkit/messages';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { auditContext, withAuditContext, withoutAuditContext } from '../context.ts';
import { AuditOutboxRepository } from './repository.ts';

const outbox = new AuditOutboxRepository();
const read = (text, rules = BUILT_IN_RULES) => normalise('native', { body: Buffer.from(text) }, rules);
const decodeFacts = (entry) => read(outbox.serialise({ eventType: 'order.paid', ...entry })).records[0].facts;

test('a serialised entry holds no secret, and decodes to the same record as the unredacted entry', async () => {
  const key = fc.constantFrom('name', 'id', 'key', 'value', 'password', 'previousPin', 'previousName', 'actorId', 'a');
  const leaf = fc.oneof(fc.constantFrom('smtp.password', '', '\0', '\ud800', '{"token":"t"}', null), fc.integer());
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 3 }, leaf, fc.array(tie('value'), { maxLength: 2 }), fc.dictionary(key, tie('value'))),
  }));
  const object = fc.dictionary(key, value, { maxKeys: 4 }).map((fields) => ({ ...fields, apiKey: 'hunter2' }));
  const some = (fields) => fc.record(fields, { requiredKeys: [] });
  const changes = fc.oneof(
    some({ from: object, to: object }),
    fc.array(fc.record({ field: key, old: value, new: value })),
  );
  const entries = some({
    ...{ payload: object, context: object, metadata: object, unknown: object, changes },
    ip: fc.constantFrom('[::ffff:192.0.2.1]:80', 'nowhere', ''),
    path: fc.constantFrom('/a?token=hunter2&b=1', `/${'a'.repeat(2035)}?token=hunter2`),
    subject: fc.constantFrom('', 7),
    entities: fc.array(fc.record({ id: fc.nat(2), changes, context: object }), { maxLength: 3 }),
  });
  const fixed = { eventId: 'e', eventType: 'order.paid', occurredAt: minutesAgo(1), source: 'api' };

  const check = fc.property(entries, (fields) => {
    const text = outbox.serialise({ ...fixed, ...fields });
    expect(text).not.toContain('hunter2');
    expect(read(text)).toEqual({ ...read(JSON.stringify({ ...fixed, ...fields })), rejection: null });
  });
  await fc.assert(check, { seed: 5, numRuns: 300 });
});

test('Annals learns which secrets changed, although the outbox holds them redacted', () => {
  const payload = { previousPin: 1234, newPin: 1234, previousToken: 'a', newToken: 'b' };
  const listChangedFields = (entry) => JSON.parse(decodeFacts(entry).changes).changedFields;

  expect(listChangedFields({ payload })).toEqual(['token']);
  expect(listChangedFields({ changes: { from: { pin: 1, otp: 1 }, to: { pin: 1, otp: 2 } } })).toEqual(['otp']);
  expect(listChangedFields({ changes: { from: { pin: 1 }, to: { pin: 1 } } })).toBeUndefined();
});

test('secrets in strings, in plain facts and under a label are redacted before the entry is written', () => {
  const entry = {
    resourceId: 'smtp.password',
    purpose: 'see redis://:hunter2@a',
    payload: { value: 'hunter2', env: 'PIN=hunter2' },
  };

  expect(JSON.parse(outbox.serialise({ eventType: 'setting.changed', ...entry }))).toMatchObject({
    purpose: 'see redis://:[REDACTED]@a',
    payload: { value: '[REDACTED]', env: 'PIN=[REDACTED]' },
  });
});

test("a value that only Annals is configured to redact doesn't leak through the subject", () => {
  const text = outbox.serialise({ eventType: 'user.created', payload: { email: 'someone@example.com' } });
  const { records } = read(text, createRules({ keys: { add: ['email'], exempt: [] } }));

  expect(JSON.stringify(records)).not.toContain('someone');
});

test("a service's own rules apply before the entry is written", () => {
  const own = new AuditOutboxRepository({ producer: 'clinic', redactKeys: ['salary'], exemptKeys: ['pageToken'] });

  expect(JSON.parse(own.serialise({ eventType: 'a.b', payload: { salary: '1', pageToken: '2' } }))).toMatchObject({
    producer: 'clinic',
    payload: { salary: '[REDACTED]', pageToken: '2' },
  });
});

test('the actor is the stated one, else that of the context, else that of the payload, else the system', async () => {
  const actor = { id: 7n, type: 'admin', email: 'admin@example.com', tenantId: 'north' };
  const payload = { actorId: 'u-1' };
  const inside = (context, entry) => withAuditContext(context, () => decodeFacts(entry));

  expect(inside({ actor }, { payload })).toMatchObject({ actorId: '7', actorType: 'admin', tenantId: 'north' });
  expect(inside({ actor }, { actorId: 'u-2' })).toMatchObject({ actorId: 'u-2', actorType: 'user', actorEmail: null });
  expect(inside({ actor: null }, { payload })).toMatchObject({ actorId: 'u-1', actorType: 'user' });
  expect(inside({ actor: null }, {})).toMatchObject({ actorId: null, actorType: 'anonymous' });
  expect(decodeFacts({ payload })).toMatchObject({ actorId: 'u-1', source: 'system' });
  expect(decodeFacts({})).toMatchObject({ actorId: null, actorType: 'system', source: 'system' });
});

test('a context reaches through awaits and timers, nests, and can be left', async () => {
  const later = () => new Promise((resolve) => setImmediate(() => resolve(auditContext())));
  const seen = withAuditContext({ requestId: 'r-1', source: 'api' }, () =>
    Promise.all([withAuditContext({ source: 'store' }, later), later(), withoutAuditContext(later)]),
  );

  expect(await seen).toEqual([{ requestId: 'r-1', source: 'store' }, { requestId: 'r-1', source: 'api' }, {}]);
});

test.each([
  [{ eventType: '' }, 'eventType must not be empty'],
  [{ occurredAt: '2026-02-30T00:00:00Z' }, /^occurredAt must be an RFC 3339 time/],
  [{ actorType: 'robot' }, /^actorType must be "user"/],
  [{ payload: 'é'.repeat(5_000_000) }, 'The message is larger than 8 MiB'],
  [{ payload: JSON.parse('['.repeat(70) + ']'.repeat(70)) }, /nested 64 levels/],
])('bad entry %# is refused with its cause', (entry, cause) => {
  expect(() => decodeFacts(entry)).toThrow(cause);
});
