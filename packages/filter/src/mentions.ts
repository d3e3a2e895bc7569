// Finds a person's id in free text, for what has no facts to compare: an unreadable message, or what a user typed.

/** A shorter id, such as `18`, may occur in any message by chance, so it counts only as a whole JSON value. */
const MIN_DISTINCTIVE_LENGTH = 8;

const toWordPattern = (pattern: string): string => `(?<![\\p{L}\\p{N}])(?:${pattern})(?![\\p{L}\\p{N}])`;

/** Whether the text of a message, which is usually JSON, has the id. An id with an `@` matches in any letter case. */
export function mentionsId(text: string, id: string): boolean {
  const spellings = [id, JSON.stringify(id).slice(1, -1)].map(RegExp.escape).join('|');
  const pattern =
    id.length >= MIN_DISTINCTIVE_LENGTH
      ? toWordPattern(spellings)
      : `"(?:${spellings})\\\\*"|":\\s*(?:${spellings})\\s*(?:[,}]|$)`;
  return new RegExp(pattern, id.includes('@') ? 'iu' : 'u').test(text);
}

/** Whether text that a user typed has any of the ids as a word, whatever the id's length or letter case. */
export const hasIdAsWord = (text: string, ids: readonly string[]): boolean =>
  new RegExp(toWordPattern(ids.map(RegExp.escape).join('|')), 'iu').test(text);
