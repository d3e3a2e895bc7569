// Splits a body that is wholly in memory, and whose layout is known, into unparsed messages. It copies no bytes.
import { trim } from '../white-space.ts';
import { BoundaryScanner } from './boundary-scanner.ts';

const [COMMA, OPEN_ARRAY, CLOSE_ARRAY] = Buffer.from(',[]');
const LINE_FEED = 0x0a;

/** Yields the lines of NDJSON, trimmed and without the blank ones. A line is one message, whatever it holds. */
export function* splitLines(bytes: Uint8Array): Generator<Uint8Array> {
  for (let start = 0; start < bytes.length; ) {
    const lineFeed = bytes.indexOf(LINE_FEED, start);
    const end = lineFeed < 0 ? bytes.length : lineFeed;
    const line = end > start ? trim(bytes.subarray(start, end)) : null;
    if (line?.length) yield line;
    start = end + 1;
  }
}

/** Yields the index at which each element of an array ends: each of the array's commas, and then its closing bracket. */
function* findElementEnds(array: Uint8Array): Generator<number> {
  const scanner = new BoundaryScanner();
  for (let at = scanner.findNext(array, 1); at < array.length; at = scanner.findNext(array, at + 1)) {
    if (scanner.depth < 0) return yield at;
    if (array[at] === COMMA) yield at;
  }
}

function* sliceElements(array: Uint8Array): Generator<Uint8Array> {
  if (trim(array.subarray(1, -1)).length === 0) return;
  let start = 1;
  for (const end of findElementEnds(array)) {
    yield trim(array.subarray(start, end));
    start = end + 1;
  }
}

/**
 * Splits a JSON array into its unparsed elements, so that an invalid element doesn't spoil the others. Returns `null` if
 * the bytes aren't one whole array.
 */
export function splitArray(bytes: Uint8Array): Iterable<Uint8Array> | null {
  const array = trim(bytes);
  if (array[0] !== OPEN_ARRAY || array.at(-1) !== CLOSE_ARRAY) return null;
  const lastEnd = findElementEnds(array).reduce((_, end) => end, 0);
  return lastEnd === array.length - 1 ? sliceElements(array) : null;
}
