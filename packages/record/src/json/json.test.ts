import { expect, test } from 'vitest';
import { toCanonicalJson } from './canonical.ts';
import { parseJson } from './parse.ts';

const roundTrip = (text) => toCanonicalJson(parseJson(Buffer.from(text), 'It'));
const nestArrays = (depth) => `${'['.repeat(depth)}${']'.repeat(depth)}`;

test.each([
  '9007199254740993',
  '-123456789012345678901234567890',
  '0.12345678901234567891',
  '1e400',
  '[null,"null",0,"0",false]',
  '"a\\u0000b"',
  '{"__proto__":{"admin":true},"constructor":1}',
])('%s is unchanged by parsing and serialising', (text) => {
  expect(roundTrip(text)).toBe(text);
});

test('a lone surrogate becomes U+FFFD in keys and values, but a surrogate pair or an escaped backslash is kept', () => {
  expect(JSON.parse(roundTrip('{"\\ud800":["\\udc00x","\\ud83d\\ude00","\\\\ud800"]}'))).toEqual({
    '\ufffd': ['\ufffdx', '😀', '\\ud800'],
  });
});

test('spacing, key order and a byte-order mark do not affect the canonical text', () => {
  expect(roundTrip('\ufeff { "b": {"d": 1.0, "c": 2},\r\n "a": [] }')).toBe('{"a":[],"b":{"c":2,"d":1}}');
});

test('JSON may nest 64 levels deep, and anything deeper is rejected as too large', () => {
  expect(roundTrip(nestArrays(64))).toBe(nestArrays(64));
  for (const depth of [65, 100_000]) {
    expect(() => roundTrip(nestArrays(depth))).toThrow(expect.objectContaining({ reason: 'too_large' }));
  }
  expect(roundTrip(JSON.stringify(nestArrays(100)))).toBe(JSON.stringify(nestArrays(100)));
});

test('a rejection says where the text breaks, and quotes none of it', () => {
  expect(() => roundTrip('{"pin":"8841" x}')).toThrow(/^It is not valid JSON: it breaks at character 15$/);
  expect(() => parseJson(Buffer.from([0x22, 0xe9, 0x22]), 'It')).toThrow('It is not UTF-8 text');
});

test('a string is serialised as JSON.stringify does it, for every UTF-16 code unit', () => {
  const texts = Array.from({ length: 0x10000 }, (_, unit) => `a${String.fromCharCode(unit)}`);
  expect([...texts, '', '😀'].filter((text) => toCanonicalJson(text) !== JSON.stringify(text))).toEqual([]);
});
