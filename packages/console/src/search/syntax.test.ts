import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatSearch, parseSearch } from './syntax.ts';

test.each([
  ['', {}],
  ['refund  müller', { q: ['refund müller'] }],
  ['actor:ada ActorID:bob actor:ada late', { actorId: ['ada', 'bob'], q: ['late'] }],
  ['actor_id:urn:x', { actorId: ['urn:x'] }],
  ['person: pat_5', { person: ['pat_5'] }],
  ['actor:"Grace ""G"" H"', { actorId: ['Grace "G" H'] }],
  ['actor:“Grace H”\u00a0type:keys.*', { actorId: ['Grace H'], eventType: ['keys.*'] }],
  [String.raw`actor:"CORP\nina" ip:2001:db8::1`, { actorId: [String.raw`CORP\nina`], ip: ['2001:db8::1'] }],
  ['https://example.com 12:30 "note:this"', { q: ['https://example.com 12:30 note:this'] }],
])('%j is parsed as %j', (text, fieldFilters) => {
  expect(parseSearch(text)).toEqual(fieldFilters);
});

test.each([
  ['actr:ada', '“actr” is not a field'],
  ['constructor:x', '“constructor” is not a field'],
  ['patient_id:7', '“patient_id” is not a field'],
  ['-actor:ada', 'no AND, OR or NOT'],
  ['actor:a OR actor:b', 'no AND, OR or NOT'],
  ['actor: action:read', 'actor: needs a value'],
  ['actor:', 'actor: needs a value'],
  ['actor:"Grace H', 'A quote is not closed'],
])('%j is rejected with "%s"', (text, message) => {
  expect(() => parseSearch(text)).toThrow(message);
});

test('formatting any filters and parsing the text gives the same filters', async () => {
  const unit = fc.constantFrom('OR', ...'aZ9:/"“”„\\*é-_');
  const word = fc.string({ unit, minLength: 1 });
  const values = fc.uniqueArray(fc.string({ unit: fc.oneof(unit, fc.constant(' ')), minLength: 1 }), { minLength: 1 });
  const q = fc.array(word, { minLength: 1 }).map((words) => [words.join(' ')]);
  await fc.assert(
    fc.property(fc.record({ actorId: values, resourceId: values, q }, { requiredKeys: [] }), (fieldFilters) => {
      expect(parseSearch(formatSearch(fieldFilters))).toEqual(fieldFilters);
    }),
    { seed: 8, numRuns: 500 },
  );
});
