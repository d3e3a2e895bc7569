// Finds where the value in `name=value` or `name: value` begins and ends. The text's syntax is unknown, so we infer it
// from the characters around the name.
import { findEndOfBrackets, findNextIndex, findQuotedSpan, matchAt, type TextSpan } from './spans.ts';

export interface PairSyntax {
  /** The name is a parameter of a URL or of a form. */
  isParameter: boolean;
  /** The name is in quotes, as in JSON. */
  isQuoted: boolean;
  /** The name is in a list with semicolons, as in a connection string. */
  followsSemicolon: boolean;
  /** The name's indentation if it begins a line, as in YAML, a header or an environment file. Otherwise `null`. */
  indent: number | null;
  /** The name is a cookie header, whose value is a whole list of cookies. */
  isCookie: boolean;
}

const CLOSING_QUOTE = String.raw`\\{0,31}["'\`](?=$|[\s,;)}\]>/\\])`;
const NEXT_NAME = String.raw`["']?[\w.%[\] -]{1,64}["']?[=:]`;
/**
 * Ends an unquoted value. A password may contain `&`, `;` or `,`, so those characters end the value only if another
 * name, a space or the end of the text follows.
 */
const END_OF_VALUE = new RegExp(
  String.raw`\s|[&;,|](?=$|\s|${NEXT_NAME})|\\[nr](?=$|\\|${NEXT_NAME})|${CLOSING_QUOTE}|<\/`,
  'g',
);
const END_OF_PARAMETER = new RegExp(String.raw`[\s&]|#(?=${NEXT_NAME})|${CLOSING_QUOTE}|<\/`, 'g');
const END_IN_JSON = /[\s,}\]"\\]/g;
const END_OF_COOKIES = new RegExp(String.raw`[\r\n]|\\[rn]|(?<![;,])\s|${CLOSING_QUOTE}(?!;)`, 'g');
const END_OF_LINE = /[\r\n]|\\[rn]/g;

/** A quote that closes the text around an empty value, as in `{"prompt":"Password:","retries":3}`. */
const CLOSES_OUTER_TEXT = /\\{0,31}["'][,}\]] ?(?:["'\\}\]]|$)/y;

/** A prefix that SQL or Python puts before a literal: `N'x'`, `b'x'`, or a call such as `crypt('x', …)`. */
const BEFORE_LITERAL = /(?:[NEbu](?='[^\s,;)])|(?:crypt|md5|sha\d{0,3}|password|hash|SecretStr)\((?=\\{0,31}["']))/iy;

const SCHEME =
  /(?:bearer|basic|token|digest|negotiate|ntlm|oauth|api-?key|ssws|splunk|bot|aws4-[\w-]{1,20}) {1,8}(?=\S)/iy;
const SCHEME_PARAMETERS = /\w{1,32}=[^=\s]/y;

/** A card number or an IBAN is often written in groups. */
const FIRST_GROUP = /^(?:\d{3,4}|[A-Z]{2}\d\d)$/;
const MORE_GROUPS = /(?: [A-Z\d]{1,6}\b){1,8}/y;
const WORDS_TO_SEMICOLON = /(?: [^\s=;"']{1,64}){1,8}(?=;|$)/y;
const WORDS_TO_END_OF_LINE = /(?: {1,4}[^\s=:/"'#(-][^\s=:/]{0,63}){1,24}(?=[\r\n]|$)/y;
/** If one of these words comes next, the rest of the line is a sentence or a command, and not part of a passphrase. */
const ENDS_PASSPHRASE =
  / +(?:is|was|has|for|at|in|on|and|or|from|to|with|by|but|not|failed|rejected|expired|sudo|env|sh|bash|make|npm|npx|pnpm|yarn|node|python3?|java|go|ruby|bundle|rails|php|dotnet|docker|kubectl|helm|terraform|aws|git|gh|curl|psql|pg_dump|mysql)\b/y;

const BLOCK_MARKER = /(?:[|>][+-]?)?[ \t]{0,8}\r?\n([ \t]+)/y;
const NEXT_LINE = /\r?\n([ \t]*)/y;

/** Finds a YAML value that is indented on the lines below its name. */
function findYamlBlock(text: string, position: number, indent: number): TextSpan | null {
  const [marker, indentation = ''] = matchAt(BLOCK_MARKER, text, position) ?? [];
  if (!marker || indentation.length <= indent) return null;
  const start = position + marker.length;
  for (let end = start; ; ) {
    end = findNextIndex(/[\r\n]/g, text, end);
    const [lineBreak, nextIndentation = ''] = matchAt(NEXT_LINE, text, end) ?? [];
    if (!lineBreak || nextIndentation.length <= indent) return { start, end };
    end += lineBreak.length;
  }
}

/** An unquoted value may continue past a space, as a passphrase does. Returns the number of extra characters. */
function measureExtraWords(text: string, { start, end }: TextSpan, { followsSemicolon, indent }: PairSyntax): number {
  if (text[end] !== ' ') return 0;
  const groups = FIRST_GROUP.test(text.slice(start, end)) && matchAt(MORE_GROUPS, text, end);
  if (groups) return groups[0].length;
  if (matchAt(ENDS_PASSPHRASE, text, end)) return 0;
  const toSemicolon = matchAt(WORDS_TO_SEMICOLON, text, end)?.[0].length ?? 0;
  if (toSemicolon > 0 && (followsSemicolon || (indent !== null && text[end + toSemicolon] === ';'))) return toSemicolon;
  return indent === null ? 0 : (matchAt(WORDS_TO_END_OF_LINE, text, end)?.[0].length ?? 0);
}

/** Removes closing brackets that belong to the surrounding text, like the last one in `User(name=ada, password=x)`. */
function trimClosingBrackets(text: string, { start, end }: TextSpan): TextSpan {
  const value = text.slice(start, end);
  const closing = /[([{]/.test(value) ? '' : (/[)\]}]{1,4}$/.exec(value)?.[0] ?? '');
  return { start, end: end - closing.length };
}

/**
 * Finds the span of the value that begins at `position`. The span excludes the value's quotes, and a credential's
 * scheme such as `Bearer`.
 */
export function findValueSpan(text: string, position: number, syntax: PairSyntax): TextSpan {
  if (!syntax.isQuoted && matchAt(CLOSES_OUTER_TEXT, text, position)) return { start: position, end: position };
  const literalStart = position + (matchAt(BEFORE_LITERAL, text, position)?.[0].length ?? 0);
  const delimited =
    findQuotedSpan(text, literalStart) ??
    (syntax.indent === null ? null : findYamlBlock(text, position, syntax.indent));
  if (delimited) return delimited;

  const scheme = matchAt(SCHEME, text, position)?.[0] ?? '';
  const start = position + scheme.length;
  if (scheme && matchAt(SCHEME_PARAMETERS, text, start)) return { start, end: findNextIndex(END_OF_LINE, text, start) };
  if (syntax.isCookie) return { start, end: findNextIndex(END_OF_COOKIES, text, start) };

  const isBracketed = text[start] === '{' || text[start] === '[';
  const endPattern = syntax.isQuoted ? END_IN_JSON : syntax.isParameter ? END_OF_PARAMETER : END_OF_VALUE;
  const bracketsEnd = isBracketed ? findEndOfBrackets(text, start) : start;
  const span = { start, end: findNextIndex(endPattern, text, bracketsEnd) };
  if (isBracketed) return /^[)\]}.,;]*$/.test(text.slice(bracketsEnd, span.end)) ? { start, end: bracketsEnd } : span;
  const extraLength = scheme ? 0 : measureExtraWords(text, span, syntax);
  return extraLength > 0 ? { start, end: span.end + extraLength } : trimClosingBrackets(text, span);
}
