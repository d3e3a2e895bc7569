// The white space of JSON text, as UTF-8 bytes.

export const BYTE_ORDER_MARK: Buffer = Buffer.from('\ufeff');

export const isLineBreak = (byte: number | undefined): boolean => byte === 0x0a || byte === 0x0d;

export const isSpace = (byte: number | undefined): boolean => byte === 0x20 || byte === 0x09 || isLineBreak(byte);

/** Returns the bytes without a leading byte-order mark, and without white space at either end. */
export function trim(bytes: Uint8Array): Uint8Array {
  let start = bytes[0] === BYTE_ORDER_MARK[0] && BYTE_ORDER_MARK.equals(bytes.subarray(0, 3)) ? 3 : 0;
  let end = bytes.length;
  while (start < end && isSpace(bytes[start])) start++;
  while (end > start && isSpace(bytes[end - 1])) end--;
  return end - start === bytes.length ? bytes : bytes.subarray(start, end);
}
