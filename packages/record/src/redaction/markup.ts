// Finds secrets that a text names without `=` or `:`, as in XML, a multipart form, a tuple, SQL or a sentence.
import type { NameClassifier } from './names.ts';
import { findNextIndex, findQuotedSpan, matchAt, type TextSpan } from './spans.ts';
import { containsCode, isMasked, isVariable, isVerdict } from './values.ts';

/** One way of writing a name followed by its value. */
interface Notation {
  /**
   * Matches the text before the value, and captures the name as group 1. With no group, the name is taken to be
   * "password".
   */
  beforeValue: RegExp;
  /** Finds the value that begins at `position`. Returns `null` if the text there is not a value. */
  findValue(text: string, position: number): TextSpan | null;
}

const createFinderUpTo =
  (end: RegExp) =>
  (text: string, start: number): TextSpan => ({ start, end: findNextIndex(end, text, start) });

const CDATA = '<![CDATA[';
const END_OF_WORD = /[.,;)]?(?:\s|$|\\{0,31}")/g;

function findElementText(text: string, position: number): TextSpan | null {
  if (text.startsWith(CDATA, position)) return createFinderUpTo(/\]\]>/g)(text, position + CDATA.length);
  const span = createFinderUpTo(/</g)(text, position);
  // Require a closing tag, unless the text was truncated. A placeholder in a usage line, as in "login <password>
  // <host>", has none.
  return text[span.end + 1] === '/' || (span.end === text.length && text[position] !== ' ') ? span : null;
}

/**
 * Finds a value that follows a keyword. A quoted value always counts, as in SQL's `PASSWORD 'x'`. An unquoted word
 * counts only if it looks like a code with digits, as in "the password is hunter2".
 */
function findValueAfterKeyword(text: string, position: number): TextSpan | null {
  const quoted = findQuotedSpan(text, position);
  if (quoted) return quoted;
  const word = createFinderUpTo(END_OF_WORD)(text.slice(position, position + 256), 0);
  const value = text.slice(position, position + word.end);
  return containsCode(value) && !/[=:]/.test(value) ? createFinderUpTo(END_OF_WORD)(text, position) : null;
}

const findQuotedOrWord = (text: string, position: number): TextSpan =>
  findQuotedSpan(text, position) ?? createFinderUpTo(/\s|\\[nr]|\\{0,31}"/g)(text, position);

const NOTATIONS: Notation[] = [
  { beforeValue: /<(?:\w{1,32}:)?([\w.-]{1,64})(?: [^<>]{0,256})?(?<!\/)>/g, findValue: findElementText },
  // <entry key="password">x</entry>
  {
    beforeValue: / (?:name|key)=\\{0,31}["']([\w.:-]{1,128})\\{0,31}["'][^<>]{0,128}(?<!\/)>/gi,
    findValue: findElementText,
  },
  // <name>password</name><value>x</value>, as in Hadoop, and <key>password</key><string>x</string>, as in a plist.
  {
    beforeValue: /<(?:name|key)>([^<>]{1,128})<\/(?:name|key)>(?:\s|\\{1,8}[nrt]){0,64}<(?:value|string|data)>/gi,
    findValue: findElementText,
  },
  // PHP's serialize()
  { beforeValue: /s:\d{1,3}:\\{0,31}"([^"\\]{1,128})\\{0,31}";s:\d{1,9}:/g, findValue: findQuotedSpan },
  // Commands that store a setting, such as `npm config set NAME x` and a Dockerfile's `ENV NAME x`.
  {
    beforeValue: /\b(?:config(?:ure)? set|setx|setenv|ENV)(?: --?\w{1,16}){0,2} ([^\s=]{1,128}) {1,4}(?!-)/g,
    findValue: findQuotedOrWord,
  },
  { beforeValue: /ConvertTo-SecureString(?: -(?:String|AsPlainText|Force)){0,3} /gi, findValue: findQuotedSpan },
  { beforeValue: /set password for [^\s=]{1,128} ?= ?(?:password\()?/gi, findValue: findQuotedSpan },
  { beforeValue: /identified (?:with \w{1,32} )?by {1,4}/gi, findValue: findValueAfterKeyword },
  {
    beforeValue:
      /form-data; ?name=\\?"([^"\\\r\n]{1,128})\\?"(?:(?:\r?\n|\\r\\n)Content-[^\r\n\\]{1,128}){0,3}(?:\r?\n|\\r\\n){2}/gi,
    findValue: createFinderUpTo(/(?:\r?\n|\\r\\n)--/g),
  },
  // A tuple inside a list, or a call: [["authorization", "x"]] and setHeader('authorization', 'x').
  {
    beforeValue: /(?:\(|[[,]\s{0,16}\[)\s{0,16}\\{0,31}["']([\w.-]{1,64})\\{0,31}["']\s{0,16},\s{0,16}/g,
    findValue: findQuotedSpan,
  },
  {
    beforeValue: /(password|passphrase|passwd|requirepass|secret_access_key)(?: is| was| to)? {1,4}/gi,
    findValue: findValueAfterKeyword,
  },
];

export function findSecretsInMarkup(text: string, names: NameClassifier): TextSpan[] {
  const spans: TextSpan[] = [];
  for (const { beforeValue, findValue } of NOTATIONS) {
    let position = 0;
    for (let match = matchAt(beforeValue, text, position); match; match = matchAt(beforeValue, text, position)) {
      position = match.index + match[0].length;
      const test = names.chooseNounTest(match[1] ?? 'password');
      const span = test && findValue(text, position);
      if (!span) continue;
      position = span.end;
      const value = text.slice(span.start, span.end).trim();
      if (value !== '' && !isMasked(value) && !isVerdict(value) && !isVariable(value) && test(value)) spans.push(span);
    }
  }
  return spans;
}
