// What `q` takes for a word. Stored text and a search go through the same SQL, so they can't disagree.

/** JSON's escapes and what is beyond ASCII and no part of a word, or else a character of a script that has no spaces. */
const BREAKS = String.raw`\\(?:u....|.)|[^\x00-\x7f\pL\pN\pM]|([\p{Han}\p{Hiragana}\p{Katakana}])`;

/** SQL for JSON text in one letter case and Unicode form, with only ASCII between its words. */
export function wordsIn(json: string): string {
  return String.raw`replaceRegexpAll(normalizeUTF8NFKCCasefold(${json}), '${BREAKS.replaceAll('\\', '\\\\')}', ' \\1 ')`;
}

/** The text index is of this very expression, and serves only a query that repeats it. */
export const ROW_WORDS: string = wordsIn("concat(toJSONString(subject), changes, ' ', context, ' ', payload)");
