// Secrets that a text names without `=` or `:`: in XML, in a multipart form, in a tuple, in SQL, or in a sentence.
import type { SecretNames } from './names.ts';
import { matchAt, nextIndex, quotedAt, type Span } from './spans.ts';
import { holdsCode, isMasked, isVerdict } from './values.ts';

interface Notation {
  /** Matches up to the value, with the name as its first group. */
  beforeValue: RegExp;
  /** The value that begins at `at`, or `null` if what stands there is no value. */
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
  // A placeholder in a usage line, as in "login <password> <host>", has no closing tag.
  return text[span.end + 1] === '/' || (span.end === text.length && text[at] !== ' ') ? span : null;
}

/** "Password 'x'" is SQL. Without quotes, a word counts only if it has digits, as in "the password is hunter2". */
function spokenValue(text: string, at: number): Span | null {
  const quoted = quotedAt(text, at);
  if (quoted) return quoted;
  const word = upTo(END_OF_WORD)(text.slice(at, at + 256), 0);
  const value = text.slice(at, at + word.end);
  return holdsCode(value) && !/[=:]/.test(value) ? upTo(END_OF_WORD)(text, at) : null;
}

const NOTATIONS: Notation[] = [
  { beforeValue: /<(?:\w{1,32}:)?([\w.-]{1,64})(?: [^<>]{0,256})?(?<!\/)>/g, valueAt: elementText },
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
    beforeValue:
      /(identified (?:with \w{1,32} )?by|password|passphrase|passwd|requirepass|secret_access_key)(?: is| was| to)? {1,4}/gi,
    valueAt: spokenValue,
  },
];

export function findSecretsInMarkup(text: string, names: SecretNames): Span[] {
  const spans: Span[] = [];
  for (const { beforeValue, valueAt } of NOTATIONS) {
    let at = 0;
    for (let match = matchAt(beforeValue, text, at); match; match = matchAt(beforeValue, text, at)) {
      at = match.index + match[0].length;
      const test = names.forNoun(/^identified /i.test(match[1] ?? '') ? 'password' : (match[1] ?? ''));
      const span = test && valueAt(text, at);
      if (!span) continue;
      at = span.end;
      const value = text.slice(span.start, span.end).trim();
      if (value !== '' && !isMasked(value) && !isVerdict(value) && test(value)) spans.push(span);
    }
  }
  return spans;
}
