import { expect, test } from 'vitest';
import { RowBinary } from './row-binary.ts';

const bytesIn = ({ buffer, start, end }) => buffer.subarray(start, end);

test('a piece stays whole, also one that outgrew its buffer, whatever is written after it', () => {
  const out = new RowBinary();
  const texts = [1, 43, 16_000, 600_000, 42, 300_000].map((length, at) => `${at}é`.repeat(length).slice(0, length));
  const pieces = texts.map((text) => {
    out.hex('0123456789abcdef', 8);
    out.string(text);
    out.string(null);
    return out.take();
  });
  for (const [at, bytes] of pieces.map(bytesIn).entries()) {
    expect(bytes.toString('hex', 0, 8)).toBe('0123456789abcdef');
    expect(bytes.subarray(-1 - Buffer.byteLength(texts[at])).toString()).toBe(`${texts[at]}\0`);
  }
  const copy = new RowBinary();
  for (const piece of pieces) copy.piece(piece);
  expect(bytesIn(copy.take()).equals(Buffer.concat(pieces.map(bytesIn)))).toBe(true);
});
