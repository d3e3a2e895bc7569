// What a value looks like. Where a name may or may not mean a secret, its value decides.
import { asText, ExactNumber, isObject, type Json } from '../json/value.ts';

export const REDACTED = '[REDACTED]';

/** Says whether a value is a secret, given that a certain name stands for it. */
export type SecretTest = (value: Json) => boolean;

const AMOUNT = /^[^\w\s]?-?\d{1,9}(?:[.,]\d{1,3}){0,3} ?(?:[A-Z]{3}|[^\w\s])?$/;
const VERDICT =
  /^(?:allow(?:ed)?|deny|denied|permit(?:ted)?|forbid(?:den)?|grant(?:ed)?|approved|declined|rejected|refused|revoked|pending|passed|failed|failure|success(?:ful)?|succeeded|ok|none|missing|required|expired|invalid|(?:un)?authori[sz]ed)$/i;

/** Whether the publisher or the kit has already hidden the value, as in `***`. */
export const isMasked = (value: Json | undefined): boolean =>
  typeof value === 'string' && /^(?:[*•]+|[[<](?:redacted|filtered|hidden|masked)[\]>])$/i.test(value);

/** A reference such as `$TOKEN`, which stands where the secret will be. */
export const isVariable = (text: string): boolean => /^\$(?:[A-Z_]+|\{\w+\})$/.test(text);

/** A decision such as `allow` or `denied`. */
export const isVerdict = (value: Json): boolean => typeof value === 'string' && VERDICT.test(value);

/** A number, or an object that holds only numbers. A list of numbers could be one-time codes, so it is not a count. */
export function isCount(value: Json): boolean {
  if (isObject(value)) return Object.values(value).every((one) => one === null || isCount(one));
  return typeof value === 'string' ? /^\d{1,12}(?:\.\d+)?[kKM]?$/.test(value) : !Array.isArray(value);
}

/** A price or a quantity, such as `50`, `"49.90"` or `"50 EUR"`. */
export const isAmount = (value: Json): boolean =>
  !(value instanceof ExactNumber) && AMOUNT.test(asText(value) ?? 'none');

/** An amount that can't be a PIN or a one-time code, which have at least four digits and nothing else. */
export const isSmallAmount = (value: Json): boolean => isAmount(value) && !/^\d{4}\d*$/.test(asText(value) ?? '');

/** A long run of letters and digits, as a generated key is. */
export const looksGenerated = (value: Json): boolean =>
  typeof value === 'string' && value.length >= 16 && !/\s/.test(value) && /\d/.test(value) && /[A-Za-z]/.test(value);

export const isCardNumber = (value: Json): boolean => /^(?:\d[ -]?){12,19}$/.test(asText(value) ?? '');

/** A date, with or without a time, or the seconds or milliseconds since 1970. */
export const isTime = (value: Json): boolean =>
  /^(?:\d{4}-\d\d-\d\d(?:[T ][\d:.+Z-]{5,30})?|[12]\d{9}(?:\d{3})?)$/.test(asText(value) ?? '');

/** Several plain words, as in "user ada may not read this". A credential has at most a scheme before it. */
export const beginsSentence = (value: Json): boolean =>
  typeof value === 'string' && /^[A-Za-z][a-z]{0,20}(?: [^\s=]{1,64})?(?: [a-z]{1,20}){2}\b/.test(value);

/** Whether the value is, or holds, a card number or a code of letters and digits. */
export function holdsCode(value: Json): boolean {
  if (isObject(value) || Array.isArray(value)) return Object.values(value).some(holdsCode);
  const text = asText(value) ?? '';
  if (isCardNumber(text)) return true;
  const isMixed = text.length >= 6 && /\d/.test(text) && /[A-Za-z]/.test(text);
  return isMixed && !/\s|^\d{4}-\d\d-\d\dT|^https?:/.test(text) && !isAmount(text);
}
