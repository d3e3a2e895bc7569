// Finds where a value ends in a text whose syntax is not known, and replaces such spans.
import { REDACTED } from './values.ts';

/** From `start` up to, and not including, `end`. */
export interface Span {
  start: number;
  end: number;
}

/** Replaces each span. They may overlap, and come in any order. */
export function redactSpans(text: string, spans: readonly Span[]): string {
  let safe = '';
  let done = 0;
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start >= done) safe += text.slice(done, start) + REDACTED;
    done = Math.max(done, end);
  }
  return safe + text.slice(done);
}

/** What a sticky pattern matches at this place, or `null`. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Where a global pattern next matches, or the end of the text. */
export const nextIndex = (pattern: RegExp, text: string, from: number): number =>
  matchAt(pattern, text, from)?.index ?? text.length;

/** Each level of JSON inside a string doubles the backslashes before a quote, and adds one. */
const OPENING_QUOTE = /(\\{0,31})(["'`])/y;

/** The inside of the quoted text that opens here, or `null` if none does. An unclosed one runs to the end. */
export function quotedAt(text: string, at: number): Span | null {
  const [opening, escapes = '', quote = ''] = matchAt(OPENING_QUOTE, text, at) ?? [];
  if (!opening) return null;
  const start = at + opening.length;
  for (let end = text.indexOf(quote, start); end >= 0; end = text.indexOf(quote, end + 1)) {
    let backslashes = 0;
    while (end - backslashes > start && text[end - backslashes - 1] === '\\') backslashes++;
    // SQL and connection strings escape a quote by doubling it.
    if (backslashes === 0 && end > start && text[end + 1] === quote) end++;
    else if (backslashes < escapes.length) return { start, end: end - backslashes };
    else if (backslashes % (2 * escapes.length + 2) === escapes.length) return { start, end: end - escapes.length };
  }
  return { start, end: text.length };
}

const BRACKET_OR_QUOTE = /[[\]{}]|\\{0,31}"/g;

/** Where the object or array that opens here ends. An unclosed one runs to the end. */
export function endOfBrackets(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at = nextIndex(BRACKET_OR_QUOTE, text, at)) {
    const quoted = quotedAt(text, at);
    if (quoted) {
      at = quoted.end + (quoted.start - at);
      continue;
    }
    depth += text[at] === '{' || text[at] === '[' ? 1 : -1;
    at++;
    if (depth === 0) return at;
  }
  return text.length;
}
