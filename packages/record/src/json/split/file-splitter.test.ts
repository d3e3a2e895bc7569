import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { FileSplitter } from './file-splitter.ts';

function split(text, chunkBytes = 65_536) {
  const bytes = Buffer.from(text);
  const splitter = new FileSplitter();
  const found = [];
  for (let at = 0; at < bytes.length; at += chunkBytes)
    found.push(...splitter.push(bytes.subarray(at, at + chunkBytes)));
  return [...found, ...splitter.end()];
}
const describeSplit = (text) =>
  split(text).map(({ line, bytes, message }) => `${line} ${message ?? String(bytes).trim()}`);

const LAYOUTS = {
  ndjson: (messages) => messages.map((message) => `${JSON.stringify(message)}\n`).join(''),
  blankLines: (messages) => `\n${messages.map((message) => JSON.stringify(message)).join('\n \n\n')}`,
  joinedFiles: (messages) => messages.map((message) => `\ufeff${JSON.stringify([message], null, 2)}\n`).join(''),
  indentedObjects: (messages) => messages.map((message) => JSON.stringify(message, null, '\t')).join('\n'),
  array: (messages) => JSON.stringify(messages),
  indentedArray: (messages) => JSON.stringify(messages, null, 4),
  unindentedArray: (messages) => JSON.stringify(messages, null, 1).replace(/^ +/gm, ''),
};

test('messages come out whole and with their line numbers, however the file is laid out and cut into chunks', async () => {
  const payloads = fc.array(fc.jsonValue({ stringUnit: fc.constantFrom(...'"\\{}[],: \n\ra\ufeffé»😀') }), {
    maxLength: 5,
  });
  const fileOptions = fc.record({
    layout: fc.constantFrom(...Object.keys(LAYOUTS)),
    mark: fc.constantFrom('', '\ufeff'),
    lineBreak: fc.constantFrom('\n', '\r\n', '\r'),
    chunkBytes: fc.constantFrom(1, 2, 7, 4096),
  });
  const property = fc.property(payloads, fileOptions, (values, { layout, mark, lineBreak, chunkBytes }) => {
    const messages = values.map((payload, at) => ({ [`message${at}`]: payload }));
    const text = LAYOUTS[layout](messages);
    const found = split(mark + text.replaceAll('\n', lineBreak), chunkBytes);
    expect(found.map(({ bytes }) => JSON.stringify(JSON.parse(bytes)))).toEqual(
      messages.map((message) => JSON.stringify(message)),
    );
    expect(found.filter(({ bytes }) => /[\r\n]/.test(bytes))).toEqual([]);
    const findLine = (at) => text.slice(0, text.lastIndexOf('{', text.indexOf(`"message${at}"`))).split('\n').length;
    expect(found.map(({ line }) => line)).toEqual(messages.map((_, at) => findLine(at)));
  });
  await fc.assert(property, { seed: 4, numRuns: 500 });
});

test('a line of NDJSON that is cut short at any place leaves the other lines intact', () => {
  const line = '{"a":[1,{"b":"x\\"y"}],"c":{"d":null}}';
  for (let length = 1; length < line.length; length++) {
    const found = describeSplit(`{"n":1}\n${line.slice(0, length)}\n{"n":3}\n{"n":4}\n`);
    expect([found[0], found[1][0], ...found.slice(2)]).toEqual(['1 {"n":1}', '2', '3 {"n":3}', '4 {"n":4}']);
  }
});

test.each([
  ['junk between lines', 'eventId,"type"\n{"n":2}\n}\n', ['1 eventId,"type"', '2 {"n":2}', '3 }']],
  ['values that are not objects', '[1,"a,]",[2],{"n":1},]', ['1 1', '1 "a,]"', '1 [2]', '1 {"n":1}']],
  ['a missing brace', '[\n {\n  "n":1\n {\n  "n":2\n }\n]', ['2 {   "n":1', '4 {   "n":2  }']],
  ['a line break in a string', '{"a":"x\ny"}\n{"n":3}', ['1 A string on line 1 is not closed', '3 {"n":3}']],
  [
    'an array that is cut short',
    '[\n{"n":1},\n',
    [
      '2 {"n":1}',
      '1 The array that begins here is never closed: the file is cut short, or a broken message hides the rest of it',
    ],
  ],
])('a file with %s gives each piece with its line number', (_, text, expected) => {
  expect(describeSplit(text)).toEqual(expected);
});

test('a message over the size limit is rejected, and the next message is still found', () => {
  const lineOfSize = (bytes) => `{"a":"${'x'.repeat(bytes - 8)}"}\n`;
  expect(
    split(`${lineOfSize(2 ** 23)}${lineOfSize(2 ** 23 + 1)}{}`).map(({ bytes, reason }) => reason ?? bytes.length),
  ).toEqual([2 ** 23, 'too_large', 2]);
});
