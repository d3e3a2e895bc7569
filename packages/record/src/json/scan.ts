// Finds out what must be known about JSON before it is parsed, such as its depth and how many values it has.
// JSON's punctuation is ASCII, so UTF-8 can be scanned as bytes.
import { isSpace, trim } from './white-space.ts';

const [QUOTE, BACKSLASH, COMMA, COLON, DOT, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] =
  Buffer.from('"\\,:.[]{}');

/** A double holds any number of up to this many digits exactly. */
export const SAFE_DIGITS = 15;

/** The measures of a JSON text that are checked against the limits on a message. */
export interface JsonShape {
  depth: number;
  /** Whether any number is so long, or has an exponent, that parsing may round it. */
  mayRound: boolean;
  values: number;
  keys: number;
  longestKeyBytes: number;
}

/** Returns the index of the quote that closes the string which opens at `start`. */
function findStringEnd(bytes: Uint8Array, start: number): number {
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

export function measureShape(bytes: Uint8Array): JsonShape {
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
        at = findStringEnd(bytes, start);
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

/** Yields each key of each object, with its escapes as they were written. */
export function* listKeys(bytes: Uint8Array): Generator<string> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  let [start, end] = [0, 0];
  for (let at = 0; at < bytes.length; at++) {
    if (bytes[at] === COLON) yield buffer.toString('utf8', start, end);
    if (bytes[at] !== QUOTE) continue;
    start = at + 1;
    end = findStringEnd(bytes, at);
    at = end;
  }
}

/**
 * A quick test that rules out most text which only begins like JSON. It returns false if the text opens an object, an
 * array or a string and doesn't end by closing it, as with `[12:00] Started`.
 */
export function endsAsItBegins(bytes: Uint8Array): boolean {
  const text = trim(bytes);
  if (text[0] === OPEN_OBJECT) return text.at(-1) === CLOSE_OBJECT;
  if (text[0] === OPEN_ARRAY) return text.at(-1) === CLOSE_ARRAY;
  return text[0] !== QUOTE || text.at(-1) === QUOTE;
}
