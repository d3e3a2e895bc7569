// An object under a secret's name may merely describe the secret, as a password policy or a reference to a vault does.
// Such an object is not redacted.
import { isObject, type Json } from '../json/value.ts';
import { splitWords } from '../text.ts';
import { isAmount, isMasked } from './values.ts';
import { QUANTITY_WORDS } from './vocabulary.ts';

/**
 * Keys whose values describe a secret. `id` is left out on purpose: in Vault and OpenStack, a token's id is the token.
 */
const DESCRIBING_KEY =
  /(?:^| )(?:name|type|status|policy|rules|requirements|complexity|algorithm|currency|expires|scopes?|\w+ at)$/;
const PLAIN_KEY = /^[A-Za-z_ .-]{1,64}$/;

/** Counts the parts of the value that describe something. Returns `null` if any part could be a secret. */
function countDescriptions(value: Json): number | null {
  if (value === null || typeof value === 'boolean' || isMasked(value)) return 0;
  if (!isObject(value) && !Array.isArray(value)) return null;
  let count = 0;
  for (const [key, part] of Object.entries(value)) {
    if (isObject(value) && !PLAIN_KEY.test(key)) return null;
    const words = splitWords(key);
    const isQuantity = words.some((word) => QUANTITY_WORDS.has(word)) && isAmount(part);
    const countInPart = isQuantity || DESCRIBING_KEY.test(words.join(' ')) ? 1 : countDescriptions(part);
    if (countInPart === null) return null;
    count += countInPart;
  }
  return count;
}

/**
 * Whether the value only describes a secret. It needs at least one describing part: booleans alone are not enough,
 * because their keys could be the secrets, as in `{"abcde-fghij": false}`.
 */
export const describesSecret = (value: Json): boolean =>
  typeof value === 'object' && (countDescriptions(value) ?? 0) > 0;
