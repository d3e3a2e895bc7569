import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitArray, splitLines } from './split-body.ts';

const toTexts = (pieces) => Array.from(pieces, (bytes) => `${Buffer.from(bytes)}`);

test('an array is split into just the elements that a parser finds', async () => {
  await fc.assert(
    fc.property(fc.array(fc.jsonValue()), fc.nat(2), (values, indent) => {
      const elements = splitArray(Buffer.from(JSON.stringify(values, null, indent)));
      expect(JSON.stringify(Array.from(elements, (bytes) => JSON.parse(`${Buffer.from(bytes)}`)))).toBe(
        JSON.stringify(values),
      );
    }),
    { seed: 1 },
  );
  for (const text of ['[1][2]', '[1,2', '{}', '["]']) expect(splitArray(Buffer.from(text))).toBeNull();
});

test('an invalid element of an array leaves the other elements intact', () => {
  const elements = splitArray(Buffer.from('[1 2,,"a\nb,",{"c":]\n,"\\\\",3]'));
  expect(toTexts(elements)).toEqual(['1 2', '', '"a\nb,"', '{"c":]', '"\\\\"', '3']);
});

test('each line of NDJSON that is not blank is one message, whatever it holds', () => {
  const lines = splitLines(Buffer.from('\ufeff{"a":1}\r\n\n \n{"b":"cut\n[1,2]\n{}{}'));
  expect(toTexts(lines)).toEqual(['{"a":1}', '{"b":"cut', '[1,2]', '{}{}']);
});
