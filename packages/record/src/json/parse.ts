import { isUtf8 } from 'node:buffer';
import { LIMITS } from '../limits.ts';
import { Rejected } from '../rejection.ts';
import { currentBudget } from './budget.ts';
import { endsAsItBegins, SAFE_DIGITS, shapeOf } from './scan.ts';
import { ExactNumber, type Json } from './value.ts';

const utf8 = new TextDecoder('utf-8', { fatal: true });

const SURROGATE_ESCAPE = /\\u[dD][89a-fA-F]/;
const ESCAPE = /\\(?:u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(u[dD][89a-fA-F][0-9a-fA-F]{2})|.)/g;
const SMALLEST_NORMAL = 2 ** -1022;

/** Up to here the parser tells deep JSON from text that only has many brackets. Beyond, asking it costs too much. */
const NEVER_PARSED_DEPTH = 50_000;
/** The engine's error takes about as long to make as this many values take to decode. */
const VALUES_PER_FAILED_PARSE = 10;

/** Valid UTF-8 can hold a lone surrogate only as an escape, so keys and values are mended in one pass. */
function mendSurrogates(text: string): string {
  return SURROGATE_ESCAPE.test(text) ? text.replace(ESCAPE, (match, lone) => (lone ? '\ufffd' : match)) : text;
}

function keepDigits(_key: string, value: unknown, context?: { source?: string }): unknown {
  const source = context?.source;
  if (typeof value !== 'number' || source === undefined || String(value) === source) return value;
  const digits = source.replace(/[eE].*|\D/g, '');
  const outOfRange = !Number.isFinite(value) || (Math.abs(value) < SMALLEST_NORMAL && /[1-9]/.test(digits));
  return digits.length > SAFE_DIGITS || outOfRange ? new ExactNumber(source) : value;
}

function decode(bytes: Uint8Array, what: string): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new Rejected('not_json', `${what} is not UTF-8 text`);
  }
}

const tooDeep = (what: string): Rejected =>
  new Rejected('too_large', `${what} is nested deeper than ${LIMITS.depth} levels`);

/** Parses without losing a digit. `what` names the bytes in a rejection. */
export function parseJson(bytes: Uint8Array, what: string, maxDepth: number = LIMITS.depth): Json {
  const shape = shapeOf(bytes);
  const { depth, mayRound } = shape;
  const text = mendSurrogates(decode(bytes, what));
  if (depth > NEVER_PARSED_DEPTH) throw tooDeep(what);
  currentBudget()?.countBytes(bytes, shape);
  let value: Json;
  try {
    // A reviver is several times slower, and recurses.
    value = JSON.parse(text, mayRound && depth <= maxDepth ? keepDigits : undefined);
  } catch (error) {
    // The engine's own sentence quotes the text, which may hold a secret.
    const place = / at position (\d+)(?: \(line \d+ column \d+\))?$/.exec(String(error))?.[1];
    const detail = text.trim() === '' ? ': it is empty' : place ? `: it breaks at character ${Number(place) + 1}` : '';
    throw new Rejected('not_json', `${what} is not valid JSON${detail}`);
  }
  if (depth > maxDepth) throw tooDeep(what);
  return value;
}

/**
 * As `parseJson`, for bytes that needn't be JSON: those give `undefined`. It counts them only once they have parsed,
 * since the commas of a plain text are no values.
 */
export function parseIfJson(bytes: Uint8Array, what: string, maxDepth: number = LIMITS.depth): Json | undefined {
  if (!isUtf8(bytes)) return undefined;
  const shape = shapeOf(bytes);
  if (shape.depth > NEVER_PARSED_DEPTH) throw tooDeep(what);
  if (!endsAsItBegins(bytes)) return undefined;
  const text = mendSurrogates(utf8.decode(bytes));
  let value: Json;
  try {
    value = JSON.parse(text);
  } catch {
    currentBudget()?.countValues(VALUES_PER_FAILED_PARSE);
    return undefined;
  }
  if (shape.depth > maxDepth) throw tooDeep(what);
  currentBudget()?.countBytes(bytes, shape);
  return shape.mayRound ? JSON.parse(text, keepDigits) : value;
}
