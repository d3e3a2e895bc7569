// Finds where a quoted or bracketed value ends in a text of unknown syntax, and replaces spans of a text.
import { REDACTED } from './values.ts';

/** The part of a text from `start` up to, but not including, `end`. */
export interface TextSpan {
  start: number;
  end: number;
}

/** Replaces each span with `[REDACTED]`. The spans may overlap, and may be in any order. */
export function redactSpans(text: string, spans: readonly TextSpan[]): string {
  let redacted = '';
  let copiedUpTo = 0;
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start >= copiedUpTo) redacted += text.slice(copiedUpTo, start) + REDACTED;
    copiedUpTo = Math.max(copiedUpTo, end);
  }
  return redacted + text.slice(copiedUpTo);
}

/** Runs a pattern from `position`. A sticky pattern must match exactly there, and a global pattern searches onwards. */
export function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}

/** Returns the index of a global pattern's next match, or the text's length if there is no match. */
export const findNextIndex = (pattern: RegExp, text: string, from: number): number =>
  matchAt(pattern, text, from)?.index ?? text.length;

/** A quote may be escaped many times: each level of JSON inside a string doubles its backslashes and adds one more. */
const OPENING_QUOTE = /(\\{0,31})(["'`])/y;

/**
 * Returns the span between the quote that opens at `position` and its closing quote, or `null` if no quote opens there.
 * If the quote is never closed, the span runs to the end of the text.
 */
export function findQuotedSpan(text: string, position: number): TextSpan | null {
  const [opening, escapes = '', quote = ''] = matchAt(OPENING_QUOTE, text, position) ?? [];
  if (!opening) return null;
  const start = position + opening.length;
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

/**
 * Returns the index just after the object or array that opens at `start`, or the text's length if it is never closed.
 */
export function findEndOfBrackets(text: string, start: number): number {
  let depth = 0;
  for (let position = start; position < text.length; position = findNextIndex(BRACKET_OR_QUOTE, text, position)) {
    const quoted = findQuotedSpan(text, position);
    if (quoted) {
      position = quoted.end + (quoted.start - position);
      continue;
    }
    depth += text[position] === '{' || text[position] === '[' ? 1 : -1;
    position++;
    if (depth === 0) return position;
  }
  return text.length;
}
