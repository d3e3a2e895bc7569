// The `q` filter in memory. It must find the same words as `sql.ts`.
import { type Facts, fromUuid } from '@annals/record';
import {
  buildMarkClass,
  buildSelfComposingClass,
  findCompoundTerms,
  isUuidFact,
  listUuidSpellings,
  SEARCHED_JSON_FACTS,
  SEARCHED_TEXT_FACTS,
  splitSearch,
  TOO_MANY_MARKS,
  UNSPACED_CHARACTERS,
  UUID_FACTS,
} from './words.ts';

/** Text is split at breaks, because a pattern for a word would overflow the stack on a word of millions of letters. */
const WORD_BREAK = new RegExp(`([${UNSPACED_CHARACTERS}])|[^\\p{L}\\p{N}\\p{M}]`, 'gu');
const JSON_ESCAPE = /\\(?:u....|.)/gsu;

const MARK = buildMarkClass('u');
/** Matches a long run in pieces, because one match of millions of marks would overflow the stack. */
const STACKED_MARKS = new RegExp(
  `${MARK}{${TOO_MANY_MARKS},1000}|${MARK}(?<=${MARK}{${TOO_MANY_MARKS}})|${buildSelfComposingClass('u')}`,
  'gu',
);

/** Makes two texts equal when Unicode's NFKC_Casefold does. That mapping leaves the Turkish dotless ı as it is. */
const foldCase = (text: string): string =>
  text
    .replace(STACKED_MARKS, '')
    .normalize('NFKD')
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .replace(/[^ı]+/g, (run) => run.toLowerCase().toUpperCase().toLowerCase())
    .replaceAll('ς', 'σ')
    .normalize('NFKC');

const splitJsonIntoWords = (json: string): string[] =>
  foldCase(json).replace(JSON_ESCAPE, ' ').split(WORD_BREAK).filter(Boolean);

const splitTextIntoWords = (text: string): string[] => splitJsonIntoWords(JSON.stringify(text));

function hasWords(facts: Facts, search: string): boolean {
  const texts = SEARCHED_TEXT_FACTS.map((fact) => (isUuidFact(fact) && fromUuid(facts[fact] ?? '') ? '' : facts[fact]));
  const json = [JSON.stringify(texts.join(' ')), ...SEARCHED_JSON_FACTS.map((fact) => facts[fact])].join(' ');
  const rowWords = ` ${splitJsonIntoWords(json).join(' ')} `;
  const hasPhrase = (words: string[]): boolean => words.length === 0 || rowWords.includes(` ${words.join(' ')} `);
  const words = splitTextIntoWords(search);
  return (
    words.length > 0 &&
    words.every((word) => hasPhrase([word])) &&
    findCompoundTerms(search).every((term) => hasPhrase(splitTextIntoWords(term)))
  );
}

/** Whether the row with this id, in hex, and these facts matches a search. */
export function matchesSearch(id: string, facts: Facts, search: string): boolean {
  const hasUuid = (term: string): boolean =>
    fromUuid(term) === id || UUID_FACTS.some((fact) => listUuidSpellings(term).includes(facts[fact] ?? ''));
  return splitSearch(search).every((part) => hasWords(facts, part) || (fromUuid(part) !== null && hasUuid(part)));
}
