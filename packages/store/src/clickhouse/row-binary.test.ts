import { expect, test } from 'vitest';
import { RowBinaryWriter } from './row-binary.ts';

const toBuffer = ({ buffer, start, end }) => buffer.subarray(start, end);

test('bytes that were taken survive later writes, even if they outgrew their buffer', () => {
  const out = new RowBinaryWriter();
  const texts = [1, 43, 16_000, 600_000, 42, 300_000].map((length, index) =>
    `${index}é`.repeat(length).slice(0, length),
  );
  const ranges = texts.map((text) => {
    out.hex('0123456789abcdef', 8);
    out.string(text);
    out.string(null);
    return out.take();
  });
  for (const [index, bytes] of ranges.map(toBuffer).entries()) {
    expect(bytes.toString('hex', 0, 8)).toBe('0123456789abcdef');
    expect(bytes.subarray(-1 - Buffer.byteLength(texts[index])).toString()).toBe(`${texts[index]}\0`);
  }
  const copy = new RowBinaryWriter();
  for (const range of ranges) copy.bytes(range);
  expect(toBuffer(copy.take()).equals(Buffer.concat(ranges.map(toBuffer)))).toBe(true);
});
