// What `q` takes for a word, in SQL. Stored text and a search go through the same SQL, so they can't disagree.
import {
  compoundTerms,
  isUuidFact,
  markClass,
  SEARCHED_JSON_FACTS,
  SEARCHED_TEXT_FACTS,
  searchParts,
  selfComposingClass,
  spellingsOfUuid,
  TOO_MANY_MARKS,
  UNSPACED_SCRIPTS,
  UUID_FACTS,
} from '@annals/filter';
import { type Facts, fromUuid } from '@annals/record';
import { columnOf } from './columns.ts';
import type { Parameters } from './parameters.ts';

const JSON_ESCAPE = String.raw`\\(?:u....|.)`;
/** JSON's escapes, a character of a script that has no spaces, and what is beyond ASCII and no part of a word. */
const BREAKS = String.raw`${JSON_ESCAPE}|([${UNSPACED_SCRIPTS.map((script) => `\\p{${script}}`).join('')}])|[^\x00-\x7f\pL\pN\pM]`;
const STACKED_MARKS = `${markClass('x')}{${TOO_MANY_MARKS},}|${selfComposingClass('x')}`;

const pattern = (source: string): string => `'${source.replaceAll('\\', '\\\\')}'`;

const asciiWordsIn = (json: string): string => `replaceRegexpAll(lower(${json}), ${pattern(JSON_ESCAPE)}, ' ')`;

/** SQL for JSON text in one letter case and Unicode form, with only ASCII between its words. ASCII takes a shorter way. */
function wordsIn(json: string): string {
  const unstacked = `replaceRegexpAll(${json}, ${pattern(STACKED_MARKS)}, '')`;
  const unicode = `replaceRegexpAll(normalizeUTF8NFKCCasefold(${unstacked}), ${pattern(BREAKS)}, ${pattern(' \\1 ')})`;
  return `if(isValidASCII(${json}), ${asciiWordsIn(json)}, ${unicode})`;
}

const spaced = (parts: readonly string[]): string => `concat(${parts.join(", ' ', ")})`;

function searchedText(fact: keyof Facts): string {
  const column = columnOf(fact);
  return isUuidFact(fact)
    ? `if(match(${column}, '(?i)^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$'), '', ${column})`
    : column;
}

/** The text index is of this very expression, and serves only a query that repeats it. A change needs a migration. */
export const SEARCH_WORDS: string = wordsIn(
  spaced([`toJSONString(${spaced(SEARCHED_TEXT_FACTS.map(searchedText))})`, ...SEARCHED_JSON_FACTS.map(columnOf)]),
);

/** SQL for whether a row has all of these words, with those of each compound side by side. */
function hasWords(rowWords: string, words: string, bound: Parameters): string {
  // ClickHouse would compile the long patterns anew for each text, also for one that doesn't need them.
  const wordsOf = (text: string): string =>
    (/^\p{ASCII}*$/u.test(text) ? asciiWordsIn : wordsIn)(bound.text(JSON.stringify(text)));
  return [
    `hasAllTokens(${rowWords}, ${wordsOf(words)})`,
    ...compoundTerms(words).map((term) => `hasSubstr(tokens(${rowWords}), tokens(${wordsOf(term)}))`),
  ].join(' AND ');
}

/** SQL for whether a row matches a search. `rowWords` may be a name that stands for `SEARCH_WORDS`. */
export function matchesSearch(search: string, bound: Parameters, rowWords: string = SEARCH_WORDS): string {
  const parts = searchParts(search).map((part) => {
    const id = fromUuid(part);
    if (!id) return hasWords(rowWords, part, bound);
    const spellings = bound.texts(spellingsOfUuid(part));
    const inFacts = UUID_FACTS.map((fact) => `${columnOf(fact)} IN ${spellings}`);
    return [`(${hasWords(rowWords, part, bound)})`, `id = ${bound.id(id)}`, ...inFacts].join(' OR ');
  });
  return parts.map((part) => `(${part})`).join(' AND ');
}
