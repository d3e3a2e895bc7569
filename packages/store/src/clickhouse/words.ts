// What `q` takes for a word, in SQL. Stored text and a search go through the same SQL, so they can't disagree.
import { compoundTerms, fromUuid, SEARCHED_JSON_FACTS, SEARCHED_TEXT_FACTS, UNSPACED_SCRIPTS } from '@annals/record';
import { columnOf } from './columns.ts';
import type { Parameters } from './parameters.ts';

/** JSON's escapes and what is beyond ASCII and no part of a word, or else a character of a script that has no spaces. */
const BREAKS = String.raw`\\(?:u....|.)|([${UNSPACED_SCRIPTS.map((script) => `\\p{${script}}`).join('')}])|[^\x00-\x7f\pL\pN\pM]`;

/** SQL for JSON text in one letter case and Unicode form, with only ASCII between its words. */
function wordsIn(json: string): string {
  return String.raw`replaceRegexpAll(normalizeUTF8NFKCCasefold(${json}), '${BREAKS.replaceAll('\\', '\\\\')}', ' \\1 ')`;
}

const spaced = (parts: readonly string[]): string => `concat(${parts.join(", ' ', ")})`;

/** The text index is of this very expression, and serves only a query that repeats it. A change needs a migration. */
export const SEARCH_WORDS: string = wordsIn(
  spaced([`toJSONString(${spaced(SEARCHED_TEXT_FACTS.map(columnOf))})`, ...SEARCHED_JSON_FACTS.map(columnOf)]),
);

/** SQL for whether a row has all of a search's words, with those of each compound side by side, or has it as its id. */
export function matchesSearch(search: string, bound: Parameters): string {
  const wordsOf = (text: string): string => wordsIn(bound.text(JSON.stringify(text)));
  const hasWords = [
    `hasAllTokens(${SEARCH_WORDS}, ${wordsOf(search)})`,
    ...compoundTerms(search).map((term) => `hasSubstr(tokens(${SEARCH_WORDS}), tokens(${wordsOf(term)}))`),
  ].join(' AND ');
  const id = fromUuid(search.trim());
  return id ? `(${hasWords}) OR id = ${bound.id(id)}` : hasWords;
}
