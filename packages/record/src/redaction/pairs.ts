// Finds secrets that a text names with `=` or `:`. That covers query strings, forms, connection strings, environment
// files, headers, YAML, and JSON that can't be parsed.
import { percentDecode } from '../text.ts';
import { alwaysSecret, type NameClassifier } from './names.ts';
import { chooseNeighbourTest, findKeyRole } from './neighbours.ts';
import { matchAt, type TextSpan } from './spans.ts';
import { findValueSpan, type PairSyntax } from './value-span.ts';
import { isMasked, isVariable, isVerdict, looksGenerated, type SecretTest, startsLikeSentence } from './values.ts';

/**
 * Matches a brace, or a separator together with the name before it. The groups are the separator, a quoted name, an
 * unquoted name, and the space before the separator. A name can't contain the characters at which the look-behind
 * stops, so scanning takes linear time.
 */
const PAIR_OR_BRACE =
  /[{}]|([=:])(?<=(?:["'`]([^"'`\\\n]{1,128})\\{0,31}["'`]\]?|(?:\\[nrt])?([\w.%$[\]\u0080-\uffff-]{1,128}))([ \t]{0,40}).)/dg;
const REST_OF_SEPARATOR = /[=>]{0,2}([ \t]{0,80})/y;
const REST_OF_JSON_SEPARATOR = /[=>]{0,2}(\s{0,80})/y;
const LINE_START = /(?<=(?:^|\n)([ \t]{0,80}(?:- )?)(?:export |set |ENV )?)/y;
const WORD_BEFORE = /(?<=([A-Za-z]{1,20}) )/y;
const ANOTHER_PAIR = /[\w.-]{1,64}=[^=\s]/y;

/**
 * Only this many characters of a value are tested. Finding the end of every harmless value could take quadratic time.
 */
const PREVIEW_LENGTH = 96;

/** Matches literals, placeholders such as `${TOKEN}`, and states such as `changed`. None of them reveals a secret. */
const HARMLESS_VALUE =
  /^(?:true|false|null|nil|none|undefined|yes|no|\?|\$\d|\$\{[\w.]+\}|\{\{[\w. ]+\}\}|changed|updated|reset|set|unset|empty|valid|incorrect|enabled|disabled)\.?$/i;
/** The tag of a container image, as in `vault-secret:1.4`. */
const IMAGE_TAG = /^(?:latest|v?\d{1,4}(?:\.\d{1,4}){1,2})$/;
/** After a colon, these words begin a sentence ("Password: must be longer") or end a scope ("token:write"). */
const GRAMMAR_WORD =
  /^(?:an?|the|is|was|has|must|should|cannot|can't|not|no|too|please|this|required|invalid|read|write|list|create|update|delete|change|manage|forgot|secrets)\b/i;
const PROSE = /^[A-Za-z][a-z]* [a-z]+\b/;
const PASSWORD_OR_HEADER = /(?:pass(?:word|wd|phrase)?|pwd|authorization|cookie|[_-](?:token|secret)|^x-.*)$/i;

/** These names hold credentials when they are parameters of a URL, but are harmless as keys of an object. */
const SIGNING_PARAMETER = /^(?:sig|(?:x-\w+-|oauth_)?signature|jsessionid|phpsessid)$/i;
const AMBIGUOUS_PARAMETER = /^(?:key|code|ticket|sid|session)$/i;
/** If this pattern matches nearby, `code` is OAuth's authorization code. */
const OAUTH_PARAMETER = /authorization_code|[?&]state=/;
const KUBERNETES_SECRET = /\bkind\\{0,31}"?: ?\\{0,31}["']?Secret\b/;
/** These words are read together with the word before them, as in "API key: x". */
const ENDS_COMPOUND_NAME = /^(?:key|codes?|phrase|answer|number|pass)$/i;

/** A `name=value` or `name: value` in a text. The end of the value is found later, and only if it is needed. */
interface Pair {
  name: string;
  nameStart: number;
  valueStart: number;
  separator: string;
  /** Whether there is no space after the separator. */
  isUnspaced: boolean;
  /** Whether the name is in quotes. */
  isQuoted: boolean;
}

function parsePair(text: string, match: RegExpExecArray): Pair | null {
  const [, separator, quotedName, bareName = '', spaceBefore] = match;
  // `Type::method` and `scheme://` are not pairs.
  if (!separator || (separator === ':' && /^(?::|\\?\/\\?\/)/.test(text.slice(match.index + 1, match.index + 5))))
    return null;
  const isQuoted = quotedName !== undefined;
  const [rest = '', space] =
    matchAt(isQuoted ? REST_OF_JSON_SEPARATOR : REST_OF_SEPARATOR, text, match.index + 1) ?? [];
  const valueStart = match.index + 1 + rest.length;
  // In `password= user=ada` the value is empty.
  if (separator === '=' && space && !spaceBefore && matchAt(ANOTHER_PAIR, text, valueStart)) return null;
  const nameStart = match.indices?.[isQuoted ? 2 : 3]?.[0] ?? 0;
  // The `n` of an escaped line break (`\n`) is not part of the name that follows it.
  const isEscape = !isQuoted && text[nameStart - 1] === '\\' && /^[nrt]/.test(bareName);
  const name = quotedName ?? percentDecode(isEscape ? bareName.slice(1) : bareName);
  return { name, nameStart, valueStart, separator, isUnspaced: !space, isQuoted };
}

function inferSyntax(text: string, { name, nameStart, separator, isQuoted }: Pair): PairSyntax {
  const before = text.slice(Math.max(nameStart - 24, 0), nameStart);
  return {
    isParameter: separator === '=' && /(?:[?&#]|&amp;)$/.test(before),
    isQuoted,
    followsSemicolon: /; ?(?:[A-Za-z]+ )?$/.test(before),
    indent: matchAt(LINE_START, text, nameStart)?.[1]?.length ?? null,
    isCookie: separator === ':' && !isQuoted && /cookie$/i.test(name),
  };
}

function isOAuthCode(text: string, { nameStart, separator, isQuoted }: Pair): boolean {
  if (separator === ':' && !isQuoted) return false;
  return OAUTH_PARAMETER.test(text.slice(Math.max(nameStart - 256, 0), nameStart + 256));
}

function choosePairTest(text: string, pair: Pair, names: NameClassifier): SecretTest | null {
  const { name, nameStart, separator, isQuoted } = pair;
  if (name === 'code' && isOAuthCode(text, pair)) return alwaysSecret;
  if (isQuoted) return names.chooseKeyTest(name);
  const wordBefore = ENDS_COMPOUND_NAME.test(name) && matchAt(WORD_BEFORE, text, nameStart)?.[1];
  if (wordBefore) return names.chooseKeyTest(`${wordBefore}_${name}`);
  const before = text[nameStart - 1] ?? '';
  if (separator === '=') {
    const isParameter = /[?&#;]/.test(before) && !names.isExemptBySetting(name);
    if (isParameter && SIGNING_PARAMETER.test(name)) return alwaysSecret;
    return names.chooseKeyTest(name) ?? (isParameter && AMBIGUOUS_PARAMETER.test(name) ? looksGenerated : null);
  }
  // A colon after a file's path, or after a program's name in syslog, doesn't make a pair. The exception is
  // ` /password:x`, which is a flag on Windows.
  if ((before === '/' && !(pair.isUnspaced && text[nameStart - 2] === ' ')) || /\[\d+\]$/.test(name)) return null;
  // A colon also separates the parts of an id, such as `arn:…:secret:name` or `apikey:42`.
  const isPartOfId = before === ':' || (nameStart === 0 && !PASSWORD_OR_HEADER.test(name));
  if (pair.isUnspaced && isPartOfId && !/["'\n\r]/.test(text[pair.valueStart] ?? '')) return null;
  return /[_-]/.test(name) ? names.chooseLabelTest(name) : names.chooseNounTest(name);
}

/** Whether an unquoted value is an SQL column, as in `a.token = b.token`, or the tag of a container image. */
function isColumnOrImageTag(value: string, { name, separator, isUnspaced }: Pair): boolean {
  if (separator === ':') return isUnspaced && IMAGE_TAG.test(value);
  return (
    /^[\w.]+ ?/
      .exec(value)?.[0]
      .trim()
      .endsWith(`.${name.split('.').at(-1)}`) ?? false
  );
}

/** Returns the span of the pair's value if the value is a secret, or `null` if it is harmless. */
function findSecretSpan(text: string, pair: Pair, test: SecretTest): TextSpan | null {
  const syntax = inferSyntax(text, pair);
  const preview = text.slice(pair.valueStart, pair.valueStart + PREVIEW_LENGTH);
  const { start, end } = findValueSpan(preview, 0, syntax);
  const value = preview.slice(start, end);
  if (value === '' || isMasked(value) || HARMLESS_VALUE.test(value) || isVariable(value)) return null;
  if (start === 0 && isColumnOrImageTag(value, pair)) return null;
  // Only the first word of an unquoted value is tested, because that word shows whether the value is a count or a
  // decision. Groups of digits, as in a card number, are tested whole.
  const testedText = start === 0 && !/^[\d ]+$/.test(value) ? (value.split(' ', 1)[0] ?? '') : value;
  if (isVerdict(testedText) || !test(testedText)) return null;
  if (pair.separator === ':' && !pair.isQuoted && start === 0) {
    const isInSentence = syntax.indent === null && !/pass|pwd/i.test(pair.name) && PROSE.test(preview);
    const isDecision = /authorization$/i.test(pair.name) && startsLikeSentence(preview);
    if (isInSentence || isDecision || (GRAMMAR_WORD.test(value) && /^[A-Za-z']+\.?$/.test(testedText))) return null;
  }
  return findValueSpan(text, pair.valueStart, syntax);
}

/**
 * What we have seen so far of one object in a text, such as `{"name":"DB_PASSWORD","value":"…"}`. The label may come
 * before or after the value that it names.
 */
interface ObjectState {
  labelKeys: string[];
  test: SecretTest | null;
  /** The last few value pairs that came before any label named a secret. A later label may still name them. */
  unlabelledValues: Pair[];
}

const createObjectState = (): ObjectState => ({ labelKeys: [], test: null, unlabelledValues: [] });
const MAX_TRACKED_PAIRS = 4;
const MAX_DEPTH = 128;

/** Adds a pair to the object's state. Returns the pairs whose values are now known to be named by a secret label. */
function trackLabels(text: string, pair: Pair, state: ObjectState, names: NameClassifier): Pair[] {
  const role = findKeyRole(pair.name);
  if (role === null || role === 'holder') return [];
  if (role === 'value') {
    if (state.test) return [pair];
    state.unlabelledValues = [...state.unlabelledValues, pair].slice(-MAX_TRACKED_PAIRS);
    return [];
  }
  // YAML has no braces between the items of a list, so a repeated label key marks the start of the next item.
  if (state.labelKeys.includes(pair.name)) Object.assign(state, createObjectState());
  state.labelKeys = [...state.labelKeys, pair.name].slice(-MAX_TRACKED_PAIRS);
  const preview = text.slice(pair.valueStart, pair.valueStart + PREVIEW_LENGTH);
  const { start, end } = findValueSpan(preview, 0, inferSyntax(text, pair));
  state.test ??= chooseNeighbourTest(names, role, preview.slice(start, end));
  return state.test ? state.unlabelledValues.splice(0) : [];
}

export function findSecretPairs(text: string, names: NameClassifier): TextSpan[] {
  const spans: TextSpan[] = [];
  const outerStates: ObjectState[] = [];
  let state = createObjectState();
  let position = 0;
  const isKubernetesSecret = KUBERNETES_SECRET.test(text);

  /** If the pair's value is a secret, records its span, moves the scan past it and returns `true`. */
  function collectIfSecret(pair: Pair, test: SecretTest | null): boolean {
    const span = test && findSecretSpan(text, pair, test);
    if (!span) return false;
    spans.push(span);
    position = Math.max(position, span.end);
    return true;
  }

  for (let match = matchAt(PAIR_OR_BRACE, text, position); match; match = matchAt(PAIR_OR_BRACE, text, position)) {
    position = match.index + 1;
    if (match[0] === '{' && outerStates.length < MAX_DEPTH) {
      outerStates.push(state);
      state = createObjectState();
    } else if (match[0] === '}') {
      state = outerStates.pop() ?? createObjectState();
    }
    const pair = parsePair(text, match);
    if (!pair) continue;
    const isSecretData = isKubernetesSecret && (pair.name === 'data' || pair.name === 'stringData');
    if (collectIfSecret(pair, isSecretData ? alwaysSecret : choosePairTest(text, pair, names))) continue;
    for (const labelledPair of trackLabels(text, pair, state, names)) collectIfSecret(labelledPair, state.test);
  }
  return spans;
}
