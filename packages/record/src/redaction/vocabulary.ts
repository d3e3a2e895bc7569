// The words that show whether a name stands for a secret. Each predicate takes the lower-case words of a name.
//
// An `entity-audited` message with no id gets an id from the hash of its redacted facts. Adding or removing a word here
// therefore changes the id of any such message that has the word, and needs a line in the changelog.

const wordSet = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

export const withPlurals = (words: readonly string[]): string[] => words.flatMap((word) => [word, `${word}s`]);

const LONG_CORE_WORDS = withPlurals([
  ...wordSet(`password passwd passphrase secret token credential authorization cookie
    accountnumber apikey privatekey cardnumber`),
]);
/** Harmless words can end in these too (`discard`, `spin`), so they count only as whole words. */
const SHORT_CORE_WORDS = withPlurals(['card', 'cvv', 'cvc', 'otp', 'pin', 'pwd', 'jwt']);
const CORE_WORDS = new Set([...LONG_CORE_WORDS, ...SHORT_CORE_WORDS]);

/**
 * Whether the name has a core word, which is one of the most common words for a secret. The long core words are found
 * even without a separator, as in `ACCESSTOKEN`.
 */
export function hasCoreWord(words: readonly string[]): boolean {
  const joined = words.join('');
  return (
    words.some((word, index) => CORE_WORDS.has(word) || CORE_WORDS.has(word + (words[index + 1] ?? ''))) ||
    joined.includes('password') ||
    LONG_CORE_WORDS.some((word) => joined.endsWith(word))
  );
}

const toAlternation = (words: string): string => `(?:${[...wordSet(words)].join('|')})`;

const OTHER_SECRETS = new RegExp(
  `(?:^| )(?:${[
    toAlternation('pw psw pswd pword passwort psk totp hotp creds mnemonic iban ssn dockerconfigjson dockercfg'),
    'pass ?(?:code|hash)',
    `${toAlternation('recovery backup verification security reset access auth sms mfa fa unlock')} ?code`,
    '(?:one ?time|two ?factor) ?code',
    '(?:seed|recovery) ?phrase',
    'security ?answer',
    'code ?verifier',
    'client ?assertion',
    'saml ?(?:response|assertion)',
    '(?:social ?security|cc) ?num(?:ber)?',
  ].join('|')})s?(?: |$)`,
);

const SECRET_KEYS = new RegExp(
  `(?:^| )${toAlternation(`access account app auth client crypto decryption deploy encryption hmac license licence master pass
    priv recovery secret session shared sign signing ssl stream subscription symmetric tls webhook
    functions write anthropic mailgun openai sendgrid stripe twilio`)} ?keys?(?: |$)`,
);

/** Whether the name has another word or phrase for a secret, such as `totp` or `recovery code`. */
export const hasOtherSecretWord = (words: readonly string[]): boolean => OTHER_SECRETS.test(words.join(' '));

/**
 * Whether the name is that of a secret key, such as a signing key. Most keys (`primaryKey`, `routingKey`) are not
 * secret.
 */
export const hasSecretKeyWord = (words: readonly string[]): boolean => SECRET_KEYS.test(words.join(' '));

/**
 * Whether the name is that of a key which is harmless as often as it is secret. For example, a `storageKey` may be an
 * account's credential or a file's name.
 */
export const hasAmbiguousKeyWord = (words: readonly string[]): boolean =>
  /(?:^| )(?:admin|server|service|ssh|storage) ?key$/.test(words.join(' '));

/** Everyday phrases that contain a word for a secret, but don't name a secret. */
export const HARMLESS_PHRASES = new RegExp(
  [
    `${toAlternation('prior pre payment return travel work')} authorizations?`,
    `authorization ${toAlternation('amount check context detail details level number')}`,
    `${toAlternation('business flash graphics kanban project rate report score trello')} cards?`,
  ]
    .map((phrase) => `\\b${phrase}\\b`)
    .join('|'),
  'g',
);

const HARMLESS_PASS_ENDING = new RegExp(
  `${toAlternation(`by com sur over under tres low high band first second single multi render boarding day week month season
    annual bus rail ski gym guest visitor parking gate hall game battle test tests`)}pass$`,
);

/** Whether the name ends in `pass` as short for password. `root_pass` does, but `bypass` and `boardingPass` don't. */
export function endsInPass(words: readonly string[]): boolean {
  const joined = words.join('');
  return joined.endsWith('pass') && !HARMLESS_PASS_ENDING.test(joined);
}

/** A name that ends in one of these words identifies or counts something, whatever its other words are. */
export const IDENTIFYING_ENDINGS = wordSet('id name type count at');

/** A name that ends in one of these words describes a secret without revealing it, as `passwordPolicy` does. */
export const DESCRIBING_ENDINGS = wordSet(`
  ids names types counts arn ref prefix fingerprint last brand country label description
  policy policies rules requirements complexity strength length algorithm method scheme mode version passwordless
  decision reason result outcome status enabled required consent scope scopes usage
  by on date time timestamp expires expiration ttl lifetime
  provider issuer endpoint domain path file stdin`);

/** If a name has one of these words, a number under it is a quantity: `maxTokens`, `pinAttempts`. */
export const QUANTITY_WORDS = wordSet(`
  tokens max maximum min minimum total num count limit quota budget remaining per cost price amount balance
  length size digits age days hours minutes seconds ms latency duration timeout interval expiry expires ttl
  attempts retries failures history reuse`);

/** If a name has one of these words, a time under it says when something happened to the secret: `passwordLastUsed`. */
export const TIME_WORDS = wordSet('last change changed created issued updated used set reset rotated expiry expires');

/**
 * A name that ends in one of these words holds something related to a secret, as `tokenOwner` and `otpChannel` do. Its
 * value is redacted only if it looks like a code.
 */
export const RELATED_ENDINGS = wordSet('owner audience symbol channel');

/** A word for a secret still names the secret when one of these words follows it: `password hash`, `token value`. */
export const SECRET_SUFFIXES = wordSet('hash digest value string code number key pem confirmation confirm header');

/** These words for secrets are also things that a shop sells. For a label that has one, the value decides. */
export const PRODUCT_WORDS = wordSet('card cards cookie cookies pin pins token tokens pass');

/** A label that ends in one of these words names an event or a file: `password_reset`, `secrets.yaml`. */
export const EVENT_OR_FILE_ENDINGS = wordSet(`
  reset change changed create created update updated delete deleted refresh refreshed rotate rotated revoke revoked
  issued expired sent requested failed verified reminder txt json yaml yml csv pdf html md`);
