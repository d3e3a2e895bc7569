// What the `q` filter takes for a word. `store/src/clickhouse/words.ts` says the same in SQL.

import type { Facts } from '@annals/record';
import { fromUuid } from '@annals/record';

/** The text facts that `q` searches. */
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

/**
 * These are usually UUIDs, each of which occurs on few rows. Their pieces would add a tenth to the size of the log, so a
 * UUID in one of them is left out of the words. A term that is a whole UUID is compared with them, and with the row's id.
 */
export const UUID_FACTS = ['eventId', 'requestId', 'operationId'] as const satisfies (keyof Facts)[];

export const isUuidFact = (name: string): boolean => UUID_FACTS.some((fact) => fact === name);

/** The spellings of a UUID that a term matches. */
export const spellingsOfUuid = (term: string): string[] => [term, term.toLowerCase(), term.toUpperCase()];

/** A search as the parts that a row must all have: each UUID by itself, and all other words together. */
export function searchParts(search: string): string[] {
  const { uuids = [], others = [] } = Object.groupBy(search.split(/\s+/), (term) =>
    fromUuid(term) ? 'uuids' : 'others',
  );
  const words = others.join(' ');
  return uuids.length === 0 || /[\p{L}\p{N}]/u.test(words) ? [...uuids, words] : uuids;
}

/** The JSON facts that `q` searches, in their keys and values. */
export const SEARCHED_JSON_FACTS = ['changes', 'context', 'payload'] as const satisfies (keyof Facts)[];

/** In these scripts each character counts as a word, because they put no spaces around words (Korean attaches particles). */
export const UNSPACED_SCRIPTS = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar'] as const;

const UNSPACED = UNSPACED_SCRIPTS.map((script) => `\\p{sc=${script}}`).join('');
const COMPOUND = new RegExp(`[^\\p{L}\\p{N}\\p{M}]|[${UNSPACED}]`, 'u');
/** A pattern for a word itself would overflow the engine's stack on a word of millions of letters. */
const BREAK = new RegExp(`([${UNSPACED}])|[^\\p{L}\\p{N}\\p{M}]`, 'gu');
const JSON_ESCAPE = /\\(?:u....|.)/gsu;

/** The terms of a search that consist of several words, such as an email address. Their words must stand side by side. */
export const compoundTerms = (search: string): string[] => search.split(/\s+/).filter((term) => COMPOUND.test(term));

/** Vowel signs of three scripts of Unicode 16. They compose with their own kind, in quadratic time, and are always dropped. */
const SELF_COMPOSING = '113c2-113c8 1611e-16128 16d67-16d68';

/** The characters that normalise to a combining mark or to nothing, as hex code points, where `\p{M}` and `\p{Cf}` miss them. */
const OTHER_MARKS = [
  // The Hangul fillers, and the halfwidth voicing marks of Katakana.
  '115f-1160 3164 ff9e-ffa0',
  // Unassigned, but already ignorable.
  '2065 fff0-fff8 e0000-e0fff',
  // Marks of Unicode 16 and 17. ClickHouse normalises them, but its regular expressions don't know them.
  '897 1acf-1aeb 10d69-10d6d 10efa-10efb 113ce-113d0 1612f 1e5ee-1e5ef 1e6e3 1e6e6 1e6ee-1e6ef 1e6f5',
  SELF_COMPOSING,
].join(' ');

/** The letter that begins a code point in a pattern: `u` in JavaScript, and `x` in ClickHouse. */
type EscapeLetter = 'u' | 'x';

const escaped = (codePoints: string, letter: EscapeLetter): string => codePoints.replace(/(\w+) ?/g, `\\${letter}{$1}`);

export const markClass = (letter: EscapeLetter): string => `[\\p{M}\\p{Cf}${escaped(OTHER_MARKS, letter)}]`;
export const selfComposingClass = (letter: EscapeLetter): string => `[${escaped(SELF_COMPOSING, letter)}]`;

/**
 * No language writes this many marks in a row. Normalising sorts such a run in quadratic time, so it is dropped first.
 * A higher count would slow every search, since ClickHouse compiles the class that many times.
 */
export const TOO_MANY_MARKS = 11;

const MARK = markClass('u');
/** It takes a run in pieces, because one match of millions of marks would overflow the engine's stack. */
const STACKED_MARKS = new RegExp(
  `${MARK}{${TOO_MANY_MARKS},1000}|${MARK}(?<=${MARK}{${TOO_MANY_MARKS}})|${selfComposingClass('u')}`,
  'gu',
);

/** Makes two texts equal when Unicode's NFKC_Casefold does. That leaves the Turkish dotless ı as it is. */
const foldCase = (text: string): string =>
  text
    .replace(STACKED_MARKS, '')
    .normalize('NFKD')
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .replace(/[^ı]+/g, (run) => run.toLowerCase().toUpperCase().toLowerCase())
    .replaceAll('ς', 'σ')
    .normalize('NFKC');

const wordsInJson = (json: string): string[] => foldCase(json).replace(JSON_ESCAPE, ' ').split(BREAK).filter(Boolean);
const wordsInText = (text: string): string[] => wordsInJson(JSON.stringify(text));

function hasWords(facts: Facts, search: string): boolean {
  const searched = SEARCHED_TEXT_FACTS.map((fact) =>
    isUuidFact(fact) && fromUuid(facts[fact] ?? '') ? '' : facts[fact],
  );
  const texts = JSON.stringify(searched.join(' '));
  const row = ` ${wordsInJson([texts, ...SEARCHED_JSON_FACTS.map((fact) => facts[fact])].join(' ')).join(' ')} `;
  const hasInOrder = (words: string[]): boolean => words.length === 0 || row.includes(` ${words.join(' ')} `);
  const words = wordsInText(search);
  return (
    words.length > 0 &&
    words.every((word) => hasInOrder([word])) &&
    compoundTerms(search).every((term) => hasInOrder(wordsInText(term)))
  );
}

/** Whether the row with this id, in hex, and these facts matches a search. */
export function matchesSearch(id: string, facts: Facts, search: string): boolean {
  const hasUuid = (term: string): boolean =>
    fromUuid(term) === id || UUID_FACTS.some((fact) => spellingsOfUuid(term).includes(facts[fact] ?? ''));
  return searchParts(search).every((part) => hasWords(facts, part) || (fromUuid(part) !== null && hasUuid(part)));
}
