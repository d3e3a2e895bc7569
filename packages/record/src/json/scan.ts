// What has to be known about JSON before it is parsed. Its punctuation is ASCII, so UTF-8 is scanned as bytes.

const [QUOTE, BACKSLASH, COMMA, COLON, DOT, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] =
  Buffer.from('"\\,:.[]{}');
export const BYTE_ORDER_MARK: Buffer = Buffer.from('\ufeff');

/** A double holds any number of up to this many digits. */
export const SAFE_DIGITS = 15;

export interface Shape {
  depth: number;
  /** Whether a number is long enough, or has an exponent, so that parsing may round it. */
  mayRound: boolean;
  values: number;
  keys: number;
  longestKeyBytes: number;
}

/** The index of the quote that closes the string that opens at `start`. */
function endOfString(bytes: Uint8Array, start: number): number {
  let at = start + 1;
  while (at < bytes.length && bytes[at] !== QUOTE) at += bytes[at] === BACKSLASH ? 2 : 1;
  return at;
}

/** Whether the bracket at `close` ends an object or an array that holds nothing. */
function closesEmpty(bytes: Uint8Array, close: number): boolean {
  let at = close - 1;
  while (isSpace(bytes[at])) at--;
  return bytes[at] === OPEN_OBJECT || bytes[at] === OPEN_ARRAY;
}

export function shapeOf(bytes: Uint8Array): Shape {
  const shape = { depth: 0, mayRound: false, values: 1, keys: 0, longestKeyBytes: 0 };
  let depth = 0;
  let digits = 0;
  let lastStringBytes = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    if (byte >= 0x30 && byte <= 0x39) {
      if (++digits > SAFE_DIGITS) shape.mayRound = true;
    } else if (byte !== DOT) {
      if (byte === QUOTE) {
        const start = at;
        at = endOfString(bytes, start);
        lastStringBytes = at - start - 1;
      } else if (byte === COLON) {
        shape.keys++;
        shape.longestKeyBytes = Math.max(shape.longestKeyBytes, lastStringBytes);
      } else if (byte === COMMA) shape.values++;
      else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) shape.depth = Math.max(shape.depth, ++depth);
      else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) {
        depth--;
        // The last member has no comma to count it.
        if (!closesEmpty(bytes, at)) shape.values++;
      } else if (digits > 0 && (byte === 0x45 || byte === 0x65)) shape.mayRound = true;
      digits = 0;
    }
  }
  return shape;
}

/** Each key of each object, with its escapes as they were written. */
export function* keysIn(bytes: Uint8Array): Generator<string> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  let [start, end] = [0, 0];
  for (let at = 0; at < bytes.length; at++) {
    if (bytes[at] === COLON) yield buffer.toString('utf8', start, end);
    if (bytes[at] !== QUOTE) continue;
    start = at + 1;
    end = endOfString(bytes, at);
    at = end;
  }
}

/** False if it opens an object, an array or a string, and ends in something else, as `[12:00] Started` does. */
export function endsAsItBegins(bytes: Uint8Array): boolean {
  const text = trim(bytes);
  if (text[0] === OPEN_OBJECT) return text.at(-1) === CLOSE_OBJECT;
  if (text[0] === OPEN_ARRAY) return text.at(-1) === CLOSE_ARRAY;
  return text[0] !== QUOTE || text.at(-1) === QUOTE;
}

export const isSpace = (byte: number | undefined): boolean =>
  byte === 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09;

/** The bytes without a byte-order mark and the white space around them. */
export function trim(bytes: Uint8Array): Uint8Array {
  let start = bytes[0] === BYTE_ORDER_MARK[0] && BYTE_ORDER_MARK.equals(bytes.subarray(0, 3)) ? 3 : 0;
  let end = bytes.length;
  while (start < end && isSpace(bytes[start])) start++;
  while (end > start && isSpace(bytes[end - 1])) end--;
  return end - start === bytes.length ? bytes : bytes.subarray(start, end);
}

/** The indexes of the commas of the array that opens at 0, then of the bracket that closes it. */
function* separatorsOf(array: Uint8Array): Generator<number> {
  let depth = 0;
  for (let at = 0; at < array.length; at++) {
    const byte = array[at];
    if (byte === QUOTE) at = endOfString(array, at);
    else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) depth++;
    else if (byte === COMMA && depth === 1) yield at;
    else if ((byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) && --depth === 0) return yield at;
  }
}

function* slicesOf(array: Uint8Array): Generator<Uint8Array> {
  if (trim(array.subarray(1, -1)).length === 0) return;
  let start = 1;
  for (const end of separatorsOf(array)) {
    yield trim(array.subarray(start, end));
    start = end + 1;
  }
}

/**
 * The elements of a JSON array, unparsed, so that each is judged alone and a bad one spoils no other.
 * `null` if the bytes aren't one whole array.
 */
export function elementsOf(bytes: Uint8Array): Iterable<Uint8Array> | null {
  const array = trim(bytes);
  if (array[0] !== OPEN_ARRAY || array.at(-1) !== CLOSE_ARRAY) return null;
  const last = separatorsOf(array).reduce((_, at) => at, 0);
  return last === array.length - 1 ? slicesOf(array) : null;
}
