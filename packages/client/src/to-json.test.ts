import { toCanonicalJson } from '@annals/record';
import { expect, test } from 'vitest';
import { toJson } from './to-json.ts';

const shared = { id: 1 };
const order = { id: 7, lines: [] };
order.lines.push({ order });

test.each([
  [{ total: 2n ** 64n }, '{"total":18446744073709551616}'],
  [{ at: new Date(0), never: new Date(Number.NaN) }, '{"at":"1970-01-01T00:00:00.000Z","never":null}'],
  [{ gone: undefined, run() {}, list: [undefined] }, '{"list":[null]}'],
  [new Map([['tags', new Set(['a'])]]), '{"tags":["a"]}'],
  [Buffer.from('a key'), '{"_binary":true,"bytes":5}'],
  [new RangeError('too far'), '{"message":"too far","name":"RangeError"}'],
  [[Number.NaN, -1 / 0], '["NaN","-Infinity"]'],
  [order, '{"id":7,"lines":[{"order":"[Circular]"}]}'],
  [[shared, shared], '[{"id":1},{"id":1}]'],
  [JSON.parse('{"__proto__": 1}'), '{"__proto__":1}'],
])('value %# is written as JSON', (value, text) => {
  expect(toCanonicalJson(toJson(value))).toBe(text);
});

test('a fully connected graph is refused without being walked to its end', () => {
  const nodes = Array.from({ length: 30 }, () => ({}));
  for (const node of nodes) node.others = nodes.slice();

  expect(() => toJson(nodes, { bytes: 100_000, errorMessage: 'Too much' })).toThrow('Too much');
});
