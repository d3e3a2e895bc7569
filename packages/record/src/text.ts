import { isUtf8 } from 'node:buffer';

/** The first `limit` characters. A character is a code point, so an emoji is never split. */
export function cut(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return Array.from(text.slice(0, limit * 2))
    .slice(0, limit)
    .join('');
}

export function fits(text: string, limit: number): boolean {
  return cut(text, limit).length === text.length;
}

const WORD = /\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}+/gu;

/** The lower-case words of a name, split at case changes, digits and punctuation. */
export function wordsOf(name: string): string[] {
  return (name.match(WORD) ?? []).map((word) => word.toLowerCase());
}

/** Undoes `%XX` escapes. A `%` that begins no valid escape is kept, since not every sender encodes. */
export function percentDecode(text: string): string {
  return text.replace(/(?:%[0-9a-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: text has none of these, and binary formats nearly always do
const CONTROL_CHARACTER = /[\0-\x08\x0e-\x1a\x1c-\x1f]/;

/** The bytes as text, or `null` if they are binary data. */
export function decodeIfText(bytes: Uint8Array): string | null {
  const text = isUtf8(bytes) ? new TextDecoder().decode(bytes) : null;
  return text === null || CONTROL_CHARACTER.test(text) ? null : text;
}
