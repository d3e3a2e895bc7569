import { BUILT_IN_RULES, normalise } from '@annals/formats';
import { expect, test } from 'vitest';
import { classifyDeadLetter, listProtectingFilters } from './erase-dead-letters.ts';

const DECODER = { withSavedRules: () => ({ read: (format, message) => normalise(format, message, BUILT_IN_RULES) }) };
const EVENT = { eventId: 'e1', eventType: 'order.updated', occurredAt: '2026-03-10T12:00:00Z', tenantId: 'acme' };
const valid = (fields) => JSON.stringify({ ...EVENT, ...fields });
const broken = (fields) => valid(fields).slice(0, -1);

function classify(body, { holds = [], rules = [], tenantId = null } = {}) {
  const original = body === null ? null : { body: Buffer.from(body) };
  const deadLetter = { original, rules: '{}', format: 'native', channel: 'nats', address: null, failedAt: new Date() };
  const protections = listProtectingFilters({ holds, policies: [{ months: 24, rules }] });
  return classifyDeadLetter(deadLetter, DECODER, { ids: ['ada'], tenantId }, protections);
}

test.for([
  ['can be decoded', valid({ actorId: 'ada' })],
  ["can't be decoded", broken({ actorId: 'ada' })],
])("the person's dead letter that %s is erased, unless a hold or a rule covers it", ([, body]) => {
  expect(classify(body)).toBe('erasable');
  expect(classify(body, { holds: [{ tenantId: ['other'] }] })).toBe('erasable');
  expect(classify(body, { holds: [{ tenantId: ['acme'] }] })).toBe('kept');
  expect(classify(body, { rules: [{ eventType: 'order.*', erasable: false }] })).toBe('kept');
  expect(classify(body, { rules: [{ eventType: 'payment.*', erasable: false }] })).toBe('erasable');
  expect(classify(body, { tenantId: 'other' })).toBeNull();
});

test("another person's dead letter that mentions the id stays if it can be decoded, and is erased if it can't", () => {
  const fields = { actorId: 'grace', resourceId: 'ada' };
  expect([classify(valid(fields)), classify(broken(fields))]).toEqual([null, 'erasable']);
});

test('the id is found in base64 data', () => {
  expect(classify(broken({ data_base64: btoa('{"user":"ada"}') }))).toBe('erasable');
});

test("a dead letter that doesn't mention the person, or can't be decrypted, is left alone", () => {
  expect([classify(broken({ actorId: 'grace' })), classify(null)]).toEqual([null, null]);
});
