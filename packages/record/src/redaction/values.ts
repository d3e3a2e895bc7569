// Tests of what a value looks like. When a name may or may not stand for a secret, these tests decide from the value.
import { asText, ExactNumber, isObject, type Json } from '../json/value.ts';

export const REDACTED = '[REDACTED]';

/** Returns `true` if a value must be redacted. Each test is chosen for a particular name: see `names.ts`. */
export type SecretTest = (value: Json) => boolean;

const AMOUNT = /^[^\w\s]?-?\d{1,9}(?:[.,]\d{1,3}){0,3} ?(?:[A-Z]{3}|[^\w\s])?$/;
const VERDICT =
  /^(?:allow(?:ed)?|deny|denied|permit(?:ted)?|forbid(?:den)?|grant(?:ed)?|approved|declined|rejected|refused|revoked|pending|passed|failed|failure|success(?:ful)?|succeeded|ok|none|missing|required|expired|invalid|(?:un)?authori[sz]ed)$/i;

/** Whether the publisher or the kit has already hidden the value, as in `***`. */
export const isMasked = (value: Json | undefined): boolean =>
  typeof value === 'string' && /^(?:[*•]+|[[<](?:redacted|filtered|hidden|masked)[\]>])$/i.test(value);

/** Whether the text is a reference such as `$TOKEN`, which is only a placeholder for the secret. */
export const isVariable = (text: string): boolean => /^\$(?:[A-Z_]+|\{\w+\})$/.test(text);

/** Whether the value is a decision such as `allow` or `denied`. */
export const isVerdict = (value: Json): boolean => typeof value === 'string' && VERDICT.test(value);

/**
 * Whether the value is a number, or an object of only numbers. A list is not a count, because a list of numbers could
 * be one-time codes.
 */
export function isCount(value: Json): boolean {
  if (isObject(value)) return Object.values(value).every((part) => part === null || isCount(part));
  return typeof value === 'string' ? /^\d{1,12}(?:\.\d+)?[kKM]?$/.test(value) : !Array.isArray(value);
}

/** Whether the value is a price or a quantity, such as `50`, `"49.90"` or `"50 EUR"`. */
export const isAmount = (value: Json): boolean =>
  !(value instanceof ExactNumber) && AMOUNT.test(asText(value) ?? 'none');

/** Whether the value is an amount that can't be a PIN or a one-time code, which consist of four or more digits. */
export const isSmallAmount = (value: Json): boolean => isAmount(value) && !/^\d{4}\d*$/.test(asText(value) ?? '');

/** Whether the value looks like a generated key: a long text with letters and digits, and no spaces. */
export const looksGenerated = (value: Json): boolean =>
  typeof value === 'string' && value.length >= 16 && !/\s/.test(value) && /\d/.test(value) && /[A-Za-z]/.test(value);

export const isCardNumber = (value: Json): boolean => /^(?:\d[ -]?){12,19}$/.test(asText(value) ?? '');

/** Whether the value is a date with or without a time, or a Unix time in seconds or milliseconds. */
export const isTime = (value: Json): boolean =>
  /^(?:\d{4}-\d\d-\d\d(?:[T ][\d:.+Z-]{5,30})?|[12]\d{9}(?:\d{3})?)$/.test(asText(value) ?? '');

/**
 * Whether the value begins with several plain words, as in "user ada may not read this". A credential has at most one
 * word before it, which is its scheme.
 */
export const startsLikeSentence = (value: Json): boolean =>
  typeof value === 'string' && /^[A-Za-z][a-z]{0,20}(?: [^\s=]{1,64})?(?: [a-z]{1,20}){2}\b/.test(value);

/** Whether the value is, or contains, a card number or a code that mixes letters and digits. */
export function containsCode(value: Json): boolean {
  if (isObject(value) || Array.isArray(value)) return Object.values(value).some(containsCode);
  const text = asText(value) ?? '';
  if (isCardNumber(text)) return true;
  const isMixed = text.length >= 6 && /\d/.test(text) && /[A-Za-z]/.test(text);
  return isMixed && !/\s|^\d{4}-\d\d-\d\dT|^https?:/.test(text) && !isAmount(text);
}
