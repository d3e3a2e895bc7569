// Whether a text names a person, by one of their ids.

/** A shorter id, such as `18`, may stand in any message by chance. It counts only as a whole value. */
const DISTINCT_LENGTH = 8;

const asWord = (pattern: string): string => `(?<![\\p{L}\\p{N}])(?:${pattern})(?![\\p{L}\\p{N}])`;

/** For a message, which is mostly JSON. */
export function mentions(text: string, id: string): boolean {
  const escaped = [id, JSON.stringify(id).slice(1, -1)].map(RegExp.escape).join('|');
  const pattern =
    id.length >= DISTINCT_LENGTH ? asWord(escaped) : `"(?:${escaped})\\\\*"|":\\s*(?:${escaped})\\s*(?:[,}]|$)`;
  return new RegExp(pattern, id.includes('@') ? 'iu' : 'u').test(text);
}

/** For what someone typed: an id of any length counts as a word, in any letter case. */
export const isTypedIn = (text: string, ids: readonly string[]): boolean =>
  new RegExp(asWord(ids.map(RegExp.escape).join('|')), 'iu').test(text);
