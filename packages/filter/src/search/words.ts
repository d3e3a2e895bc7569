// What the `q` filter searches, and what counts as a word. `sql.ts` and `memory.ts` both follow these rules.
import { type Facts, fromUuid } from '@annals/record';

/** The text facts that `q` searches. The text index is built from this list, so a change needs a migration. */
export const SEARCHED_TEXT_FACTS = [
  'eventType',
  'eventId',
  'tenantId',
  'projectId',
  'vendorId',
  'actorId',
  'actorEmail',
  'requestId',
  'operationId',
  'resourceId',
  'dataSubjectId',
  'recipient',
  'subject',
] as const satisfies (keyof Facts)[];

/** The JSON facts that `q` searches, in their keys and values. */
export const SEARCHED_JSON_FACTS = ['changes', 'context', 'payload'] as const satisfies (keyof Facts)[];

/**
 * These facts usually hold UUIDs, each of which occurs on few rows. Indexing the pieces of those UUIDs would add a
 * tenth to the size of the log, so they are left out of a row's words. Instead, a search term that is a whole UUID is
 * compared with these facts and with the row's id.
 */
export const UUID_FACTS = ['eventId', 'requestId', 'operationId'] as const satisfies (keyof Facts)[];

export const isUuidFact = (name: string): boolean => UUID_FACTS.some((fact) => fact === name);

/** The spellings of a UUID that a search term matches. */
export const listUuidSpellings = (term: string): string[] => [term, term.toLowerCase(), term.toUpperCase()];

/** Splits a search into the parts that a row must all have: each UUID by itself, and all other words together. */
export function splitSearch(search: string): string[] {
  const { uuids = [], others = [] } = Object.groupBy(search.split(/\s+/), (term) =>
    fromUuid(term) ? 'uuids' : 'others',
  );
  const words = others.join(' ');
  return uuids.length === 0 || /[\p{L}\p{N}]/u.test(words) ? [...uuids, words] : uuids;
}

/**
 * In these scripts each character counts as a word, because they put no spaces around words. Korean has spaces, but
 * attaches particles to its words.
 */
export const UNSPACED_SCRIPTS = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar'] as const;

/** The same scripts, for use inside a character class of a JavaScript pattern. */
export const UNSPACED_CHARACTERS: string = UNSPACED_SCRIPTS.map((script) => `\\p{sc=${script}}`).join('');

const COMPOUND = new RegExp(`[^\\p{L}\\p{N}\\p{M}]|[${UNSPACED_CHARACTERS}]`, 'u');

/** Finds the terms that consist of several words, such as an email address. A row must have those words side by side. */
export const findCompoundTerms = (search: string): string[] =>
  search.split(/\s+/).filter((term) => COMPOUND.test(term));

/**
 * The vowel signs of three scripts of Unicode 16, as hex code points. They compose with each other, which takes
 * quadratic time, so they are always dropped.
 */
const SELF_COMPOSING = '113c2-113c8 1611e-16128 16d67-16d68';

/** The characters that normalise to a combining mark or to nothing, but that `\p{M}` and `\p{Cf}` miss. */
const OTHER_MARKS = [
  // The Hangul fillers, and the halfwidth voicing marks of Katakana.
  '115f-1160 3164 ff9e-ffa0',
  // These are unassigned, but already ignorable.
  '2065 fff0-fff8 e0000-e0fff',
  // Marks of Unicode 16 and 17. ClickHouse normalises them, but its regular expressions don't know them.
  '897 1acf-1aeb 10d69-10d6d 10efa-10efb 113ce-113d0 1612f 1e5ee-1e5ef 1e6e3 1e6e6 1e6ee-1e6ef 1e6f5',
  SELF_COMPOSING,
].join(' ');

/** The letter that begins a code point's escape in a pattern: `u` in JavaScript, and `x` in ClickHouse. */
type EscapeLetter = 'u' | 'x';

const escapeCodePoints = (codePoints: string, letter: EscapeLetter): string =>
  codePoints.replace(/(\w+) ?/g, `\\${letter}{$1}`);

export const buildMarkClass = (letter: EscapeLetter): string =>
  `[\\p{M}\\p{Cf}${escapeCodePoints(OTHER_MARKS, letter)}]`;

export const buildSelfComposingClass = (letter: EscapeLetter): string =>
  `[${escapeCodePoints(SELF_COMPOSING, letter)}]`;

/**
 * No language writes this many combining marks in a row. Normalising sorts such a run in quadratic time, so the run is
 * dropped first. A higher count would slow every search, since ClickHouse compiles the class of marks that many times.
 */
export const TOO_MANY_MARKS = 11;
