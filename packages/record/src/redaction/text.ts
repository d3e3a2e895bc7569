// Redacts the secrets inside a text that is not JSON, and leaves every other character as it came.
// Each step reads the text a bounded number of times, so the time grows in step with the text's length.
import { percentDecode } from '../text.ts';
import { findSecretFlags } from './flags.ts';
import { findSecretsInMarkup } from './markup.ts';
import type { SecretNames } from './names.ts';
import { findSecretPairs } from './pairs.ts';
import { redactShapes } from './shapes.ts';
import { redactSpans } from './spans.ts';

// Without punctuation or one of these words, a text can hold a token but can't name a secret.
const HAS_PUNCTUATION = /[=:<%("'-](?<![A-Za-z\d]-)/;
const HAS_KEYWORD = /pass|identified|secret_access|bearer|basic/i;
const ENCODED_SYNTAX = /%(?:2[025]|3[ACD]|40)/i;
const ENCODED_RUN = /[^\s&=?#"'<>;,]+/g;

export const mayNameSecret = (text: string): boolean => HAS_PUNCTUATION.test(text) || HAS_KEYWORD.test(text);

export function redactText(text: string, names: SecretNames): string {
  let safe = redactShapes(text);
  for (const find of [findSecretPairs, findSecretFlags, findSecretsInMarkup])
    safe = redactSpans(safe, find(safe, names));
  return safe;
}

/** Applies `redact` to the percent-encoded parts of a text, such as a URL inside a URL, and encodes what it changes. */
export function redactEncodedParts(text: string, redact: (decoded: string) => string): string {
  if (!ENCODED_SYNTAX.test(text)) return text;
  return text.replace(ENCODED_RUN, (run) => {
    if (!ENCODED_SYNTAX.test(run)) return run;
    const decoded = percentDecode(run.replaceAll('+', ' '));
    const safe = redact(decoded);
    return safe === decoded ? run : encodeURIComponent(safe.toWellFormed());
  });
}
