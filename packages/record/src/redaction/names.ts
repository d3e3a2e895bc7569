// Decides whether a name stands for a secret. The answer is a test of the value, or `null` for a harmless name.
import { isIP } from 'node:net';
import { isObject, type Json } from '../json/value.ts';
import { LIMITS } from '../limits.ts';
import { remember } from '../remember.ts';
import { wordsOf } from '../text.ts';
import { describesSecret } from './descriptions.ts';
import {
  beginsSentence,
  holdsCode,
  isAmount,
  isCardNumber,
  isCount,
  isMasked,
  isSmallAmount,
  isTime,
  isVerdict,
  looksGenerated,
  type SecretTest,
} from './values.ts';
import {
  DESCRIBING_ENDINGS,
  EVENT_OR_FILE_ENDINGS,
  EVERYDAY_WORDS,
  endsInPass,
  HARMLESS_PHRASES,
  hasCoreWord,
  hasDoubtfulKeyWord,
  hasOtherSecretWord,
  hasSecretKeyWord,
  IDENTIFYING_ENDINGS,
  QUANTITY_WORDS,
  RELATED_ENDINGS,
  SECRET_SUFFIXES,
  TIME_WORDS,
  withPlurals,
} from './vocabulary.ts';

export interface KeyRules {
  /** More sensitive keys. */
  add: readonly string[];
  /** Keys that are never sensitive. */
  exempt: readonly string[];
}

const BUILT_IN_EXEMPT_KEYS = ['designToken'];
/** `previousDesignToken` holds what `designToken` held. */
const VERSION_PREFIXES = ['', 'previous', 'new', 'old'];
/** Only the end of a longer label is read. */
const MAX_LABEL_LENGTH = 200;

const DECISION_KEY = /^(?:decision|result|outcome|effect|allowed|granted|authori[sz]ed|permission|action|evidence)$/i;
/** An environment variable such as `MAILGUN_KEY`. */
const KEY_VARIABLE = /^[A-Z\d_]+(?<!PUBLIC|PRIMARY|FOREIGN|PARTITION|SORT|CACHE|IDEMPOTENCY|ROUTING|OBJECT)_KEY$/;

const isDecision = (value: Json): boolean =>
  isVerdict(value) ||
  beginsSentence(value) ||
  (isObject(value) && Object.keys(value).some((key) => DECISION_KEY.test(key))) ||
  (Array.isArray(value) && value.every(isDecision));

export const always: SecretTest = () => true;
const unlessDescription: SecretTest = (value) => value !== 'true' && value !== 'false' && !describesSecret(value);
/** As in GitHub's `permissions: {secrets: "read"}`. */
const unlessPermission: SecretTest = (value) => value !== 'read' && value !== 'write' && unlessDescription(value);
const unlessTime: SecretTest = (value) => !isTime(value) && unlessDescription(value);
const unlessFileName: SecretTest = (value) =>
  typeof value === 'string' && holdsCode(value) && !/^[a-z\d_-]+\/|\.[a-z\d]{2,4}$/.test(value);
const unlessBlank: SecretTest = (value) => value !== '' && !isMasked(value);
const unlessCount: SecretTest = (value) => unlessBlank(value) && !isCount(value) && !isTime(value);
const unlessDecision: SecretTest = (value) => !isDecision(value);
const unlessSmallAmount: SecretTest = (value) => unlessBlank(value) && !isSmallAmount(value);
const unlessAmount: SecretTest = (value) => unlessBlank(value) && !isAmount(value) && !describesSecret(value);
const unlessFolder: SecretTest = (value) => typeof value !== 'string' || !value.startsWith('/');

const SIGN_IN_METHOD =
  /^(?:basic|bearer|digest|ldap|[m2]fa|oauth\d?|oidc|t?otp|passkey|password|saml\d?|sms|sso|token|webauthn|x509)$/i;

/** `auth` holds a method about as often as a credential or `[user, password]`. An object under it has keys of its own. */
function unlessMethod(value: Json): boolean {
  if (Array.isArray(value)) return value.length === 2 && typeof value[1] === 'string' && !SIGN_IN_METHOD.test(value[1]);
  if (typeof value !== 'string' || !unlessSmallAmount(value)) return false;
  return !/^[a-z _-]{1,24}$/i.test(value) && !SIGN_IN_METHOD.test(value);
}

/** As `wordsOf`, but digits are words too, so that a setting can tell `address1` from `address2`. */
const partsOf = (key: string): string[] =>
  key.split(/(\d+)/).flatMap((part, index) => (index % 2 === 1 ? [part] : wordsOf(part)));

const spell = (key: string): string => partsOf(key).join('');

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

function testForCoreWord(words: readonly string[]): SecretTest {
  const name = words.join(' ');
  if (/(?:token|authorization) ur[li]$/.test(name)) return (value) => !/^https?:\/\//.test(String(value));
  if (/\b(?:gift|loyalty) cards?\b/.test(name)) return unlessAmount;
  if (/^(?:old)?pwd$/.test(name)) return unlessFolder;
  if (words.some((word) => QUANTITY_WORDS.has(word)) || name.endsWith('first token')) return unlessCount;
  if (words.some((word) => TIME_WORDS.has(word))) return unlessTime;
  if (RELATED_ENDINGS.has(words.at(-1) ?? '') && !/pass|pwd/.test(name)) return holdsCode;
  if (name.endsWith('secrets')) return unlessPermission;
  return hasCoreWord(words.filter((word) => word !== 'authorization')) ? unlessDescription : unlessDecision;
}

function testForWords(allWords: readonly string[]): SecretTest | null {
  const words = allWords.join(' ').replace(HARMLESS_PHRASES, 'other').split(' ');
  const last = words.at(-1) ?? '';
  if (IDENTIFYING_ENDINGS.has(last) || DESCRIBING_ENDINGS.has(last)) return null;
  if (hasCoreWord(words)) return testForCoreWord(words);
  if (hasOtherSecretWord(words)) return words.some((word) => QUANTITY_WORDS.has(word)) ? unlessCount : unlessBlank;
  if (hasSecretKeyWord(words)) return unlessSmallAmount;
  if (endsInPass(words)) return unlessSmallAmount;
  if (hasDoubtfulKeyWord(words)) return unlessFileName;
  if (last === 'pan') return isCardNumber;
  return last === 'auth' || last === 'bearer' ? unlessMethod : null;
}

/** Whether the thing named is itself a secret: `admin password` is, and `password manager` is not. */
function endsInSecret(words: readonly string[]): boolean {
  for (let end = words.length; end > 0; end--) {
    const isSecret = (count: number, upTo = end): boolean =>
      testForWords(words.slice(Math.max(end - count, 0), upTo)) !== null;
    if (isSecret(1) || [2, 3].some((count) => isSecret(count) && !isSecret(count, end - 1))) return true;
    if (!SECRET_SUFFIXES.has(words[end - 1] ?? '')) break;
  }
  return false;
}

/** The part of a label that can name a secret. */
function essenceOf(label: string): string {
  const ending = label.slice(-MAX_LABEL_LENGTH);
  // JSON and other pairs are no name, but a composite id such as "scope=1,key=smtp.password" holds one.
  const name = /=|: |":|\\n|\n/.test(ending) ? (/\b(?:key|name)=([\w./-]+)/.exec(ending)?.[1] ?? '') : ending;
  return (
    name
      // A remark, such as "(production)" or "for the admin".
      .replace(/(?<=\S) (?:\(.*|(?:for|of)(?: \S+){1,4})$/s, '')
      // A random id, which can spell anything.
      .replace(/[A-Za-z\d]+/g, (part) => (/\d[A-Za-z]+\d/.test(part) ? '0' : part))
      .trim()
  );
}

export class SecretNames {
  /** The test for the value of a key, or of `name=` in a text. */
  readonly forKey: (key: string) => SecretTest | null;
  /** The test for a value that this text labels, as `name` does in `{name, value}`. Labels are often just product names. */
  readonly forLabel: (label: string) => SecretTest | null;
  /** The same, where the label must be a noun for a secret: a `type` of `password` is, and `password.expiring` is not. */
  readonly forNoun: (label: string) => SecretTest | null;
  readonly #added: string[];
  readonly #exempt: Set<string>;
  readonly #exemptBySetting: Set<string>;

  constructor({ add, exempt }: KeyRules) {
    const withVersions = (keys: readonly string[]): Set<string> =>
      new Set(keys.flatMap((key) => VERSION_PREFIXES.map((prefix) => prefix + spell(key))));
    this.#added = withPlurals(add.map(spell));
    this.#exemptBySetting = withVersions(exempt);
    this.#exempt = withVersions([
      ...BUILT_IN_EXEMPT_KEYS.filter((key) => !this.#added.includes(spell(key))),
      ...exempt,
    ]);
    this.forKey = remember((key) => {
      // No key is this long, but a column's name can be. Its words would take a gigabyte, so it gets the safe answer.
      if (key.length > LIMITS.keyBytes) return always;
      // A key with spaces, as in a shopping cart's {"Gift card": 2}, is a label.
      return /\S\s+\S/.test(key) ? this.#testForPhraseKey(key) : this.#testForKey(key);
    });
    // An entity's id is a label too. Without its numbers, it is nearly always one that has been seen before.
    const forPlainLabel = remember((label) => this.#testForLabel(label, false));
    this.forLabel = (label) => forPlainLabel(this.#added.length > 0 ? label : label.replace(/\d+/g, '0'));
    this.forNoun = remember((label) => this.#testForLabel(label, true));
  }

  /** Whether a setting says to keep this key's value, even if it has the shape of a secret. */
  isExemptBySetting(key: string): boolean {
    return this.#exemptBySetting.size > 0 && this.#exemptBySetting.has(spell(key));
  }

  /** Whether the key has a core word, even if its other words or its value show it to be evidence. */
  soundsSecret(key: string): boolean {
    const words = wordsOf(key);
    return !this.#exempt.has(spell(key)) && !IDENTIFYING_ENDINGS.has(words.at(-1) ?? '') && hasCoreWord(words);
  }

  #isAdded(name: string): boolean {
    if (this.#added.length === 0) return false;
    const parts = partsOf(name);
    const end = lastEndOf(this.#added, parts);
    // Whoever adds `nationalId` means it, although it ends like evidence.
    return end >= 0 && (end === parts.length - 1 || !IDENTIFYING_ENDINGS.has(wordsOf(name).at(-1) ?? ''));
  }

  #testForKey(key: string): SecretTest | null {
    if (this.#exempt.has(spell(key))) return null;
    if (this.#isAdded(key)) return always;
    return testForWords(wordsOf(key)) ?? (KEY_VARIABLE.test(key) ? looksGenerated : null);
  }

  /** "Password again" is a form's field and "Password manager" a product, so there the value has to decide. */
  #testForPhraseKey(key: string): SecretTest | null {
    return this.#testForLabel(key, false) ?? (this.#testForKey(key) && unlessSmallAmount);
  }

  #testForLabel(label: string, mustBeNoun: boolean): SecretTest | null {
    const name = essenceOf(label);
    const test = this.#testForKey(name);
    if (!test || this.#isAdded(name)) return test;
    const words = wordsOf(name);
    const isNoun = endsInSecret(words) || test === looksGenerated;
    const isPhrase = /\s/.test(name);
    if (!isNoun && (mustBeNoun || EVENT_OR_FILE_ENDINGS.has(words.at(-1) ?? ''))) return null;
    // "Password again" may label a secret, and a whole sentence that mentions a password does not.
    if (!isNoun && isPhrase) return /^[\p{L}\d-]+(?: [\p{L}\d-]+){1,2}$/u.test(name) ? holdsCode : null;

    const everyday = words.filter((word) => EVERYDAY_WORDS.has(word));
    const isOnlyEveryday = everyday.length > 0 && !testForWords(words.filter((word) => !EVERYDAY_WORDS.has(word)));
    if (isOnlyEveryday && everyday.every((word) => /^card/.test(word) || (isPhrase && /^cookie/.test(word))))
      return holdsCode;
    const mayBeProduct = isOnlyEveryday || !isNoun;
    // In {"path": "/login/password", "from": "192.0.2.1"}, `from` is the caller.
    const isAddress = (value: Json): boolean => typeof value === 'string' && value.length < 46 && isIP(value) !== 0;
    return (value) => test(value) && unlessBlank(value) && !isAddress(value) && !(mayBeProduct && isSmallAmount(value));
  }
}
