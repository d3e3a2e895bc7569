// Finds secrets that a text names without `=` or `:`, as in XML, a multipart form, a tuple, SQL or a sentence.
import type { SecretNames } from './names.ts';
import { matchAt, nextIndex, quotedAt, type Span } from './spans.ts';
import { holdsCode, isMasked, isVariable, isVerdict } from './values.ts';

/** One way of writing a name followed by its value. */
interface Notation {
  /**
   * Matches the text before the value, and captures the name as group 1. With no group, the name is taken to be
   * "password".
   */
  beforeValue: RegExp;
  /** Finds the value that begins at `position`. Returns `null` if the text there is not a value. */
  valueAt(text: string, at: number): Span | null;
}

const upTo =
  (end: RegExp) =>
  (text: string, start: number): Span => ({ start, end: nextIndex(end, text, start) });

const CDATA = '<![CDATA[';
const END_OF_WORD = /[.,;)]?(?:\s|$|\\{0,31}")/g;

function elementText(text: string, at: number): Span | null {
  if (text.startsWith(CDATA, at)) return upTo(/\]\]>/g)(text, at + CDATA.length);
  const span = upTo(/</g)(text, at);
  // Require a closing tag, unless the text was truncated. A placeholder in a usage line, as in "login <password>
  // <host>", has none.
  return text[span.end + 1] === '/' || (span.end === text.length && text[at] !== ' ') ? span : null;
}

/**
 * Finds a value that follows a keyword. A quoted value always counts, as in SQL's `PASSWORD 'x'`. An unquoted word
 * counts only if it looks like a code with digits, as in "the password is hunter2".
 */
function spokenValue(text: string, at: number): Span | null {
  const quoted = quotedAt(text, at);
  if (quoted) return quoted;
  const word = upTo(END_OF_WORD)(text.slice(at, at + 256), 0);
  const value = text.slice(at, at + word.end);
  return holdsCode(value) && !/[=:]/.test(value) ? upTo(END_OF_WORD)(text, at) : null;
}

const quotedOrWord = (text: string, at: number): Span => quotedAt(text, at) ?? upTo(/\s|\\[nr]|\\{0,31}"/g)(text, at);

const NOTATIONS: Notation[] = [
  { beforeValue: /<(?:\w{1,32}:)?([\w.-]{1,64})(?: [^<>]{0,256})?(?<!\/)>/g, valueAt: elementText },
  // <entry key="password">x</entry>
  { beforeValue: / (?:name|key)=\\{0,31}["']([\w.:-]{1,128})\\{0,31}["'][^<>]{0,128}(?<!\/)>/gi, valueAt: elementText },
  // <name>password</name><value>x</value>, as in Hadoop, and <key>password</key><string>x</string>, as in a plist.
  {
    beforeValue: /<(?:name|key)>([^<>]{1,128})<\/(?:name|key)>(?:\s|\\{1,8}[nrt]){0,64}<(?:value|string|data)>/gi,
    valueAt: elementText,
  },
  // PHP's serialize()
  { beforeValue: /s:\d{1,3}:\\{0,31}"([^"\\]{1,128})\\{0,31}";s:\d{1,9}:/g, valueAt: quotedAt },
  // Commands that store a setting, such as `npm config set NAME x` and a Dockerfile's `ENV NAME x`.
  {
    beforeValue: /\b(?:config(?:ure)? set|setx|setenv|ENV)(?: --?\w{1,16}){0,2} ([^\s=]{1,128}) {1,4}(?!-)/g,
    valueAt: quotedOrWord,
  },
  { beforeValue: /ConvertTo-SecureString(?: -(?:String|AsPlainText|Force)){0,3} /gi, valueAt: quotedAt },
  { beforeValue: /set password for [^\s=]{1,128} ?= ?(?:password\()?/gi, valueAt: quotedAt },
  { beforeValue: /identified (?:with \w{1,32} )?by {1,4}/gi, valueAt: spokenValue },
  {
    beforeValue:
      /form-data; ?name=\\?"([^"\\\r\n]{1,128})\\?"(?:(?:\r?\n|\\r\\n)Content-[^\r\n\\]{1,128}){0,3}(?:\r?\n|\\r\\n){2}/gi,
    valueAt: upTo(/(?:\r?\n|\\r\\n)--/g),
  },
  // A tuple inside a list, or a call: [["authorization", "x"]] and setHeader('authorization', 'x').
  {
    beforeValue: /(?:\(|[[,]\s{0,16}\[)\s{0,16}\\{0,31}["']([\w.-]{1,64})\\{0,31}["']\s{0,16},\s{0,16}/g,
    valueAt: quotedAt,
  },
  {
    beforeValue: /(password|passphrase|passwd|requirepass|secret_access_key)(?: is| was| to)? {1,4}/gi,
    valueAt: spokenValue,
  },
];

export function findSecretsInMarkup(text: string, names: SecretNames): Span[] {
  const spans: Span[] = [];
  for (const { beforeValue, valueAt } of NOTATIONS) {
    let at = 0;
    for (let match = matchAt(beforeValue, text, at); match; match = matchAt(beforeValue, text, at)) {
      at = match.index + match[0].length;
      const test = names.forNoun(match[1] ?? 'password');
      const span = test && valueAt(text, at);
      if (!span) continue;
      at = span.end;
      const value = text.slice(span.start, span.end).trim();
      if (value !== '' && !isMasked(value) && !isVerdict(value) && !isVariable(value) && test(value)) spans.push(span);
    }
  }
  return spans;
}
