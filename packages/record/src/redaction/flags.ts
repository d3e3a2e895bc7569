// Finds secrets on a command line, as in `--password x`. The form `--password=x` is a pair, which `pairs.ts` finds.
import type { NameClassifier } from './names.ts';
import { findNextIndex, findQuotedSpan, matchAt, type TextSpan } from './spans.ts';
import { isMasked, isVariable } from './values.ts';

/**
 * A one-letter flag means something different to each program. This table gives the flag that takes a program's secret.
 */
const PASSWORD_FLAGS: [program: RegExp, flag: string][] = [
  [/^(?:mysql\w*|mariadb[\w-]*)$/, '-p'],
  [/^(?:sshpass|login|mongo\w*|cqlsh|7z)$/, '-p'],
  [/^(?:redis|valkey)-cli$/, '-a'],
  [/^(?:sqlcmd|bcp|mosquitto_[ps]ub|ipmitool)$/, '-P'],
  [/^ldap\w+$/, '-w'],
  [/^curl$/, '-b'],
];
/**
 * These programs take a password only if it is attached, as in `-psecret`. `-p` followed by a space prompts for the
 * password, and the next word is the name of a database.
 */
const ATTACHED_PASSWORD_PROGRAM = /^(?:mysql|mariadb)/;
const USER_FLAG = /^(?:-u|-U|--user|--proxy-user|-a|--auth)$/;
const LONG_FLAG = /^--?(?!no-|ask-|skip-|with-|show-|use-)([A-Za-z][\w.-]{1,63})$/;

/**
 * Scans a command line word by word. Pass the words in order, because a word's meaning depends on the earlier words.
 */
export class CommandLineScanner {
  readonly #names: NameClassifier;
  #program = '';
  #passwordFlag: string | null = null;
  #previousWord = '';

  constructor(names: NameClassifier) {
    this.#names = names;
  }

  /** Returns the index at which a secret begins in the next word, or -1 if the word has no secret. */
  findSecretStart(word: string): number {
    const start = this.#locateSecret(word, this.#previousWord);
    this.#previousWord = start < 0 ? word : '';
    if (start >= 0) return isMasked(word.slice(start)) || isVariable(word.slice(start)) ? -1 : start;
    if (/^(?:\|\|?|&&|;)$/.test(word)) this.#passwordFlag = null;
    const program = word.slice(word.lastIndexOf('/') + 1);
    const flag = PASSWORD_FLAGS.find(([pattern]) => pattern.test(program))?.[1];
    if (flag) [this.#program, this.#passwordFlag] = [program, flag];
    return -1;
  }

  #locateSecret(word: string, previousWord: string): number {
    const flag = this.#passwordFlag;
    if (flag && word.length > flag.length && word.startsWith(flag)) return this.#consumePasswordFlag(flag.length);
    if (flag && previousWord === flag && !ATTACHED_PASSWORD_PROGRAM.test(this.#program) && word[0] !== '-')
      return this.#consumePasswordFlag(0);
    // `--user ada:secret` has a password after the colon, but Docker's `--user 1000:1000` does not.
    const userPrefix = /^--user=|^-u(?=.)/.exec(word)?.[0] ?? (USER_FLAG.test(previousWord) ? '' : null);
    const colon = word.indexOf(':');
    if (userPrefix !== null && colon >= 0 && !/^(?:\d+:\d+$|\w+:\/\/|[^:]*:$)/.test(word.slice(userPrefix.length)))
      return colon + 1;
    const name = LONG_FLAG.exec(previousWord)?.[1];
    return name && !word.startsWith('--') && !/^-\w$/.test(word) && this.#names.chooseNounTest(name)?.(word) ? 0 : -1;
  }

  /**
   * Forgets the password flag and returns `start`. A program takes only one password, so a later `-p` belongs to
   * another program, like the port in `sshpass -p x ssh -p 22`.
   */
  #consumePasswordFlag(start: number): number {
    this.#passwordFlag = null;
    return start;
  }
}

const HAS_FLAG = /(?:^|[\s"'])--?[A-Za-z]/;
/** Commas and brackets also separate words, so that a list of arguments in truncated JSON reads as a command line. */
const WORD_START = /[^\s,[\]]/g;
const WORD_END = /\s|\\{0,31}["'](?=$|[\s,\]}])/g;
const ATTACHED_QUOTE = /-\w(?=["'])/y;

export function findSecretFlags(text: string, names: NameClassifier): TextSpan[] {
  if (!HAS_FLAG.test(text)) return [];
  const spans: TextSpan[] = [];
  const commandLine = new CommandLineScanner(names);
  let isQuotedValue = false;
  for (
    let position = findNextIndex(WORD_START, text, 0);
    position < text.length;
    position = findNextIndex(WORD_START, text, position)
  ) {
    // In `-p'a b'`, the flag comes directly before the quotes.
    const flag = matchAt(ATTACHED_QUOTE, text, position)?.[0] ?? '';
    const quoted = findQuotedSpan(text, position + flag.length);
    const quoteLength = quoted ? quoted.start - position - flag.length : 0;
    // After a flag, quotes hold a single word. Elsewhere they may hold a whole command, as in `sh -c "…"`.
    const isOneWord: boolean = quoted !== null && (flag !== '' || isQuotedValue);
    const start = quoted?.start ?? (text.startsWith('[REDACTED]', position - 1) ? position - 1 : position);
    const end: number = quoted && isOneWord ? quoted.end : findNextIndex(WORD_END, text, start);
    const word: string = flag + text.slice(start, end);
    const secretStart = commandLine.findSecretStart(word);
    if (secretStart >= 0 && end > start) spans.push({ start: start + Math.max(secretStart - flag.length, 0), end });
    isQuotedValue = secretStart < 0 && word.startsWith('-') && word !== '-c';
    position = Math.max(end + (isOneWord ? quoteLength : 0), position + 1);
    position += isOneWord ? 0 : (matchAt(/\\{0,31}["']/y, text, position)?.[0].length ?? 0);
  }
  return spans;
}
