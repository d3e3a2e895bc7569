// What `q` takes for a word. Stored text and a search go through the same SQL, so they can't disagree.
import type { Parameters } from './parameters.ts';

const UNSPACED = ['Han', 'Hiragana', 'Katakana', 'Thai', 'Lao', 'Khmer', 'Myanmar'];
/** A term that is several words to the index, such as an address or a Japanese name. */
const COMPOUND = new RegExp(`[^\\p{L}\\p{N}\\p{M}]|${UNSPACED.map((script) => `\\p{sc=${script}}`).join('|')}`, 'u');

/** JSON's escapes and what is beyond ASCII and no part of a word, or else a character of a script that has no spaces. */
const BREAKS = String.raw`\\(?:u....|.)|[^\x00-\x7f\pL\pN\pM]|([${UNSPACED.map((script) => `\\p{${script}}`).join('')}])`;

/** SQL for JSON text in one letter case and Unicode form, with only ASCII between its words. */
function wordsIn(json: string): string {
  return String.raw`replaceRegexpAll(normalizeUTF8NFKCCasefold(${json}), '${BREAKS.replaceAll('\\', '\\\\')}', ' \\1 ')`;
}

/** The text index is of this very expression, and serves only a query that repeats it. */
export const ROW_WORDS: string = wordsIn("concat(toJSONString(subject), changes, ' ', context, ' ', payload)");

/** SQL for whether a row has all of a search's words, with those of each compound side by side. */
export function hasWords(search: string, bound: Parameters): string {
  const wordsOf = (text: string): string => wordsIn(bound.text(JSON.stringify(text)));
  const all = `hasAllTokens(${ROW_WORDS}, ${wordsOf(search)})`;
  const compounds = search.split(/\s+/).filter((term) => COMPOUND.test(term));
  return [all, ...compounds.map((term) => `hasSubstr(tokens(${ROW_WORDS}), tokens(${wordsOf(term)}))`)].join(' AND ');
}
