import { remember } from '../remember.ts';
import { wordsOf } from '../text.ts';

const LONG_WORDS = [
  'password',
  'passwd',
  'passphrase',
  'secret',
  'token',
  'credential',
  'authorization',
  'cookie',
  'accountnumber',
  'apikey',
  'privatekey',
  'cardnumber',
];
/** These end innocent words too (`discard`, `spin`), so they count only as whole words. */
const SHORT_WORDS = ['card', 'cvv', 'cvc', 'otp', 'pin', 'pwd', 'jwt'];
const EVIDENCE_ENDINGS = new Set(['id', 'name', 'type', 'count', 'at']);
const EXEMPT_KEYS = ['designToken'];
/** `previousDesignToken` holds what `designToken` held. */
const VERSION_PREFIXES = ['', 'previous', 'new', 'old'];

const withPlurals = (words: string[]): string[] => words.flatMap((word) => [word, `${word}s`]);
const LONG_FORMS = withPlurals(LONG_WORDS);
const ALL_FORMS = new Set([...LONG_FORMS, ...withPlurals(SHORT_WORDS)]);

export interface KeyRules {
  /** More sensitive keys. */
  add: readonly string[];
  /** Keys that are never sensitive. */
  exempt: readonly string[];
}

/** As `wordsOf`, but digits are words too, so that a setting can tell `address1` from `address2`. */
const partsOf = (key: string): string[] =>
  key.split(/(\d+)/).flatMap((part, index) => (index % 2 === 1 ? [part] : wordsOf(part)));

function isBuiltIn(words: string[]): boolean {
  const joined = words.join('');
  return (
    words.some((word, at) => ALL_FORMS.has(word) || ALL_FORMS.has(word + (words[at + 1] ?? ''))) ||
    joined.includes('password') ||
    LONG_FORMS.some((word) => joined.endsWith(word))
  );
}

/** Where the last run of parts that spells one of the names ends, or -1. */
function lastEndOf(names: string[], parts: string[]): number {
  return parts.findLastIndex((_, end) => {
    let run = '';
    for (let at = end; at >= 0; at--) {
      run = parts[at] + run;
      if (names.includes(run)) return true;
      if (!names.some((name) => name.endsWith(run))) break;
    }
    return false;
  });
}

/** Makes the test of whether a key's value is a secret. */
export function sensitiveKeys({ add, exempt }: KeyRules): (key: string) => boolean {
  const spell = (key: string): string => partsOf(key).join('');
  const added = withPlurals(add.map(spell));
  const exempted = new Set(
    [...EXEMPT_KEYS.filter((key) => !added.includes(spell(key))), ...exempt].flatMap((key) =>
      VERSION_PREFIXES.map((prefix) => prefix + spell(key)),
    ),
  );
  return remember((key) => {
    const parts = partsOf(key);
    if (exempted.has(parts.join(''))) return false;
    const addedEnd = lastEndOf(added, parts);
    // Whoever adds `nationalId` means it, although it ends like evidence.
    if (addedEnd >= 0 && addedEnd === parts.length - 1) return true;
    const words = wordsOf(key);
    return !EVIDENCE_ENDINGS.has(words.at(-1) ?? '') && (addedEnd >= 0 || isBuiltIn(words));
  });
}
