import { hash } from 'node:crypto';
import { expect, test } from 'vitest';
import { computeRowId, hashFacts, toFingerprint, toUuid } from './identity.ts';
import { FACT_NAMES } from './record.ts';

const facts = {
  ...Object.fromEntries(FACT_NAMES.map((name) => [name, null])),
  eventId: 'e1',
  tenantId: 'north',
  occurredAt: 1000,
  payload: '{"a":1}',
};
const record = { format: 'native', identity: ['shop', 'e1'], facts };

// Stored rows hold the id and the fingerprint. If either changed, every redelivered event would be stored twice.
test('a row id is a version 8 UUID made from the hash of format, tenant, identity and entity', () => {
  const hex = hash('sha256', '["native","north",["shop","e1"],"7"]');
  const pattern = `^${hex.slice(0, 8)}-${hex.slice(8, 12)}-8${hex.slice(13, 16)}-[89ab]${hex.slice(17, 20)}-${hex.slice(20, 32)}$`;
  expect(toUuid(computeRowId(record, '7'))).toMatch(new RegExp(pattern));
});

test('a fingerprint is the hash of the facts that are not null, sorted by name', () => {
  const text = '{"eventId":"e1","occurredAt":1000,"payload":{"a":1},"tenantId":"north"}';
  expect(toFingerprint(hashFacts(facts))).toBe(hash('sha256', text).slice(0, 32));
});

test('moving text from one part of an identity to the next changes the row id', () => {
  expect(computeRowId({ ...record, identity: ['shope', '1'] }, null)).not.toBe(computeRowId(record, null));
});
