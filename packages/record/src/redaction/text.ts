// Redacts the secrets inside a text that is not JSON, and leaves every other character unchanged. Each step reads the
// text a bounded number of times, so the time taken is linear in the text's length.
import { percentDecode } from '../text.ts';
import { findSecretFlags } from './flags.ts';
import { findSecretsInMarkup } from './markup.ts';
import type { NameClassifier } from './names.ts';
import { findSecretPairs } from './pairs.ts';
import { redactShapes } from './shapes.ts';
import { redactSpans, type TextSpan } from './spans.ts';
import { findSecretsInSqlRows } from './tables.ts';

// A text with no punctuation and none of these keywords can't name a secret, although it can still contain a token.
const HAS_PUNCTUATION = /[=:<%("'-](?<![A-Za-z\d]-)/;
const HAS_KEYWORD = /pass|identified|secret|token|_key|bearer|basic/i;
const ENCODED_SYNTAX = /%(?:2[025]|3[ACD]|40)/i;
const ENCODED_RUN = /[^\s&=?#"'<>;,]+/g;

export const mayNameSecret = (text: string): boolean => HAS_PUNCTUATION.test(text) || HAS_KEYWORD.test(text);

/** A quote as HTML, .NET's JSON writer and nginx's log write it. */
const ESCAPED_QUOTE = /&quot;|&#(?:0?34|x22);|\\{1,16}(?:u0022|x22)/g;

/**
 * Runs `find` on a copy of the text in which escaped quotes are plain quotes, and then maps the spans that it found
 * back to positions in the original text.
 */
function findWithPlainQuotes(text: string, find: (plain: string) => TextSpan[]): TextSpan[] {
  const plain = text.replace(ESCAPED_QUOTE, '"');
  const spans = find(plain);
  if (plain === text || spans.length === 0) return spans;
  const quotes = text.matchAll(ESCAPED_QUOTE);
  let quote = quotes.next().value;
  const originalPositions = new Map<number, number>();
  let shift = 0;
  for (const position of spans.flatMap(({ start, end }) => [start, end]).sort((a, b) => a - b)) {
    for (; quote && quote.index - shift < position; quote = quotes.next().value) shift += quote[0].length - 1;
    originalPositions.set(position, position + shift);
  }
  return spans.map(({ start, end }) => ({
    start: originalPositions.get(start) ?? start,
    end: originalPositions.get(end) ?? end,
  }));
}

export function redactFreeText(text: string, names: NameClassifier): string {
  let redacted = redactShapes(text);
  for (const find of [findSecretPairs, findSecretFlags, findSecretsInMarkup, findSecretsInSqlRows]) {
    const spans = findWithPlainQuotes(redacted, (plain) => find(plain, names));
    redacted = redactSpans(redacted, spans);
  }
  return redacted;
}

/**
 * Decodes each percent-encoded part of a text, such as a URL inside a URL, and applies `redact` to it. A part that
 * changes is encoded again.
 */
export function redactEncodedParts(text: string, redact: (decoded: string) => string): string {
  if (!ENCODED_SYNTAX.test(text)) return text;
  return text.replace(ENCODED_RUN, (run) => {
    if (!ENCODED_SYNTAX.test(run)) return run;
    const decoded = percentDecode(run.replaceAll('+', ' '));
    const redacted = redact(decoded);
    return redacted === decoded ? run : encodeURIComponent(redacted.toWellFormed());
  });
}
