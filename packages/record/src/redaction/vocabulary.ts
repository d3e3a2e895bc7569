// The words that say whether a name stands for a secret. Each function takes the lower-case words of a name.
//
// An `entity-audited` message with no id gets its id from its redacted facts. A change here therefore changes the id of
// such a message if it has the word, and needs a line in the changelog.

const wordSet = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

export const withPlurals = (words: readonly string[]): string[] => words.flatMap((word) => [word, `${word}s`]);

const LONG_WORDS = withPlurals([
  ...wordSet(`password passwd passphrase secret token credential authorization cookie
    accountnumber apikey privatekey cardnumber`),
]);
/** These also end innocent words (`discard`, `spin`), so they count only as whole words. */
const SHORT_WORDS = withPlurals(['card', 'cvv', 'cvc', 'otp', 'pin', 'pwd', 'jwt']);
const CORE_WORDS = new Set([...LONG_WORDS, ...SHORT_WORDS]);

/** Whether the name has one of the most common words for a secret. These are found even when they are run together. */
export function hasCoreWord(words: readonly string[]): boolean {
  const joined = words.join('');
  return (
    words.some((word, at) => CORE_WORDS.has(word) || CORE_WORDS.has(word + (words[at + 1] ?? ''))) ||
    joined.includes('password') ||
    LONG_WORDS.some((word) => joined.endsWith(word))
  );
}

const anyOf = (words: string): string => `(?:${[...wordSet(words)].join('|')})`;

const OTHER_SECRETS = new RegExp(
  `(?:^| )(?:${[
    anyOf('pw psw pswd pword passwort psk totp hotp creds mnemonic iban ssn dockerconfigjson dockercfg'),
    'pass ?(?:code|hash)',
    `${anyOf('recovery backup verification security reset access auth sms mfa fa unlock')} ?code`,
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
  `(?:^| )${anyOf(`access account app auth client crypto decryption deploy encryption hmac license licence master pass
    priv recovery secret session shared sign signing ssl stream subscription symmetric tls webhook
    functions write anthropic mailgun openai sendgrid stripe twilio`)} ?keys?(?: |$)`,
);

/** Whether the name has another word or phrase for a secret, such as `totp` or `recovery code`. */
export const hasOtherSecretWord = (words: readonly string[]): boolean => OTHER_SECRETS.test(words.join(' '));

/** Whether it names a key that is secret, such as a signing key. Most keys (`primaryKey`, `routingKey`) are not. */
export const hasSecretKeyWord = (words: readonly string[]): boolean => SECRET_KEYS.test(words.join(' '));

/** Whether it names a key that is as often harmless as secret: a `storageKey` opens an account, or names a file. */
export const hasDoubtfulKeyWord = (words: readonly string[]): boolean =>
  /(?:^| )(?:admin|server|service|ssh|storage) ?key$/.test(words.join(' '));

/** Everyday phrases that have a word for a secret in them. */
export const HARMLESS_PHRASES = new RegExp(
  [
    `${anyOf('prior pre payment return travel work')} authorizations?`,
    `authorization ${anyOf('amount check context detail details level number')}`,
    `${anyOf('business flash graphics kanban project rate report score trello')} cards?`,
  ]
    .map((phrase) => `\\b${phrase}\\b`)
    .join('|'),
  'g',
);

const OTHER_PASSES = new RegExp(
  `${anyOf(`by com sur over under tres low high band first second single multi render boarding day week month season
    annual bus rail ski gym guest visitor parking gate hall game battle test tests`)}pass$`,
);

/** Whether it ends in `pass` as short for password: `root_pass` does, and `bypass` and `boardingPass` don't. */
export function endsInPass(words: readonly string[]): boolean {
  const joined = words.join('');
  return joined.endsWith('pass') && !OTHER_PASSES.test(joined);
}

/** A name that ends in one of these identifies or counts something, whatever its other words are. */
export const IDENTIFYING_ENDINGS = wordSet('id name type count at');

/** A name that ends in one of these describes a secret without giving it away, as `passwordPolicy` does. */
export const DESCRIBING_ENDINGS = wordSet(`
  ids names types counts arn ref prefix fingerprint last brand country label description
  policy policies rules requirements complexity strength length algorithm method scheme mode version passwordless
  decision reason result outcome status enabled required consent scope scopes usage
  by on date time timestamp expires expiration ttl lifetime
  provider issuer endpoint domain path file stdin`);

/** With one of these in its name, a number is a quantity: `maxTokens`, `pinAttempts`. */
export const QUANTITY_WORDS = wordSet(`
  tokens max maximum min minimum total num count limit quota budget remaining per cost price amount balance
  length size digits age days hours minutes seconds ms latency duration timeout interval expiry expires ttl
  attempts retries failures history reuse`);

/** With one of these in its name, a time says when something happened to the secret: `passwordLastUsed`. */
export const TIME_WORDS = wordSet('last change changed created issued updated used set reset rotated expiry expires');

/** A name that ends in one of these says whose a token is or where it goes, unless its value is a code. */
export const RELATED_ENDINGS = wordSet('owner audience symbol channel');

/** These can follow the word for a secret and still mean the secret: `password hash`, `token value`. */
export const SECRET_SUFFIXES = wordSet('hash digest value string code number key pem confirmation confirm header');

/** These are also everyday things that a shop sells, so a label that has one needs a closer look at its value. */
export const EVERYDAY_WORDS = wordSet('card cards cookie cookies pin pins token tokens pass');

/** A label that ends in one of these names something that happened, or a file: `password_reset`, `secrets.yaml`. */
export const EVENT_OR_FILE_ENDINGS = wordSet(`
  reset change changed create created update updated delete deleted refresh refreshed rotate rotated revoke revoked
  issued expired sent requested failed verified reminder txt json yaml yml csv pdf html md`);
