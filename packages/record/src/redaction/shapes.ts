// Finds secrets that can be recognised by their shape alone, such as JWTs and private keys, anywhere in a text.
//
// "At least 20" is written `x{20}x*`, because `x{20,}` overflows the regex engine's stack on a run of a few megabytes.
import { REDACTED } from './values.ts';

/** If the end marker is missing, the text was truncated, and all the rest of the text counts as the key. */
const PRIVATE_KEY =
  /-{4,5} ?BEGIN [A-Z\d ]{0,40}PRIVATE KEY(?: BLOCK)? ?-{4,5}.*?(?:-{4,5} ?END [A-Z\d ]{1,60}-{4,5}|$)/gs;

const AWS_KEY_ID = /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}(?![A-Za-z\d])/;

const PREFIXED_TOKENS = [
  // Annals' API keys, and its generated admin token.
  /annals_key_[\w-]{20}[\w-]*|annals_(?=[\w-]{0,31}[A-Z])[\w-]{32}(?![\w-])/,
  AWS_KEY_ID,
  // GitHub and GitLab
  /gh[pousr]_[A-Za-z\d]{16}[A-Za-z\d]*|github_pat_\w{20}\w*|glpat-[\w-]{20}[\w-]*/,
  // Slack
  /(?:xox[a-z](?:\.xox[a-z])?|xapp)-[\w-]{10}[\w-]*/,
  // Stripe. Its publishable keys (pk_) are public.
  /[sr]k_(?:live|test|prod)_[A-Za-z\d]{8}[A-Za-z\d]*|whsec_[\w+/=]{16}[\w+/=]*|(?:pi|seti)_[A-Za-z\d]{8,64}_secret_\w+/,
  // Google, OpenAI, Anthropic, npm, SendGrid, Shopify and Vault
  /AIza[\w-]{35}|ya29\.[\w.-]{20}[\w.-]*|sk-(?:proj|ant|svcacct|admin)-[\w-]{20}[\w-]*|sk-[A-Za-z\d]{32}[A-Za-z\d]*|npm_[A-Za-z\d]{36}/,
  /SG\.[\w-]{22}\.[\w-]{43}|shp(?:at|ca|pa|ss)_[a-f\d]{32}|hvs\.[\w-]{24}[\w-]*/,
];

/**
 * A token must be at the start of a word. In JSON that could not be parsed, it may also follow an escape such as `\n`.
 */
const WORD_START = String.raw`(?<![A-Za-z\d](?<!\\[nrt]))`;
const TOKENS = PREFIXED_TOKENS.map(({ source }) => source).join('|');
const PREFIXED_TOKEN = new RegExp(`${WORD_START}(?:${TOKENS})`, 'g');
const CHAT_WEBHOOK =
  /(hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord(?:app)?\.com\/api\/webhooks\/\d{1,24}\/)[\w/-]{10}[\w/-]*/g;

/**
 * This pattern consumes whatever follows `eyJ`, so that no run of characters is scanned twice. `isJwt` then checks the
 * match.
 */
const MAYBE_JWT = new RegExp(String.raw`${WORD_START}eyJ[\w-]{5}[\w-]*={0,2}(?:\.{1,2}[\w-]+={0,2}){0,4}`, 'g');
const isJwt = (text: string): boolean => text.includes('.eyJ') || text.split('.').length >= 3;

const SCHEME_AND_CREDENTIAL = new RegExp(
  String.raw`${WORD_START}(bearer|basic)([ \t]{1,8})([\w+/~-][\w+/~.|:-]*=*)`,
  'gi',
);

function isCredential(scheme: string, token: string): boolean {
  if (scheme.toLowerCase() === 'basic') {
    const decoded = Buffer.from(token, 'base64').toString();
    return decoded.includes(':') && decoded.length >= 3 && !/[\p{Cc}\ufffd]/u.test(decoded);
  }
  // "The bearer of this letter", "Bearer authentication" and "bearer user_12" are prose.
  const isMixed = /\d/.test(token) && /[A-Za-z]/.test(token);
  if (token.length < 12) return isMixed && /^[A-Za-z\d]{6}[A-Za-z\d]*$/.test(token);
  return isMixed || /[a-z][A-Z]|_|^\d+$/.test(token) || token.length >= 24;
}

function redactCredential(match: string, scheme: string, space: string, rest: string): string {
  const token = /[.:]$/.test(rest) ? rest.slice(0, -1) : rest;
  return isCredential(scheme, token) ? `${scheme}${space}${REDACTED}${rest.slice(token.length)}` : match;
}

/**
 * Matches from after `user:` to the last `@` of a URL's authority. People paste passwords into URLs without encoding
 * `@`, `/` or `#`, so the match may contain those characters.
 */
const PASSWORD = String.raw`(?:(?!:\\?\/\\?\/)[^\s"@]){1,2048}(?:@(?:[^\s"@/?,;]{0,128}|[^\s"@/?,;.:]{0,64}\/[^\s"@/?,;]{1,64})){0,8}(?=@)`;
const PORT = String.raw`\d{1,5}(?:[/?#,;\s"'\\]|$)`;

const URL_PASSWORDS = [
  // scheme://user:password@host
  new RegExp(String.raw`(:\\?\/\\?\/[^\s/:?#"'[]{0,128}:)(?!${PORT})${PASSWORD}`, 'g'),
  // scheme://token@host
  /(:\/\/)(?=[^@]{0,128}\d)[A-Za-z\d_-]{20,128}(?=@)/g,
  // user:password@tcp(host), which Go's MySQL driver takes
  /(\w:)[^\s:"]{1,128}(?=@(?:tcp|unix)\()/g,
  // jdbc:oracle:thin:user/password@host
  /(oracle:\w{1,8}:\w{1,128}\/)[^\s@]{1,128}(?=@)/g,
];

const MIN_TOKEN_LENGTH = 15;
/** This pattern omits the look-behind in `WORD_START`, which lets the regex engine scan a text several times faster. */
const ANY_TOKEN = new RegExp(`eyJ|hooks\\.slack|api/webhooks|${TOKENS}`);

/** A quick test of whether a text may hold a JWT or a prefixed token. */
export const mayHoldToken = (text: string): boolean => text.length >= MIN_TOKEN_LENGTH && ANY_TOKEN.test(text);

/**
 * Whether the whole text is the id of an AWS access key. The id names a caller, and grants no access without the secret
 * key.
 */
export const isAwsKeyId = (text: string): boolean => text.length === 20 && AWS_KEY_ID.test(text);

const PRIVATE_KEY_MARKER = /^\s*-{4,5} ?(BEGIN|END) [A-Z\d ]{0,40}PRIVATE KEY(?: BLOCK)? ?-{4,5}\s*$/;

/** Returns `BEGIN` or `END` if the text is exactly the first or the last line of a PEM private key. */
export const matchPrivateKeyMarker = (line: string): string | undefined => PRIVATE_KEY_MARKER.exec(line)?.[1];

export function redactShapes(text: string): string {
  let redacted = text
    .replace(PRIVATE_KEY, REDACTED)
    .replace(PREFIXED_TOKEN, REDACTED)
    .replace(CHAT_WEBHOOK, `$1${REDACTED}`)
    .replace(MAYBE_JWT, (match) => (isJwt(match) ? REDACTED : match))
    .replace(SCHEME_AND_CREDENTIAL, redactCredential);
  if (redacted.includes('@'))
    for (const pattern of URL_PASSWORDS) redacted = redacted.replace(pattern, `$1${REDACTED}`);
  return redacted;
}
