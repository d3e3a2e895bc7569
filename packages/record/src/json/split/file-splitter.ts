// Finds the messages in a file of any size. The file may hold JSON arrays, NDJSON, or indented objects one after another.
//
// `BoundaryScanner` finds where each message ends. This file adds what only `annals import` needs: line numbers, the limit on
// size, and recovery after a broken message, so that it doesn't spoil the messages that follow.
import { LIMITS, MIB } from '../../limits.ts';
import type { Rejection } from '../../rejection.ts';
import { BYTE_ORDER_MARK, isLineBreak, isSpace } from '../white-space.ts';
import { BoundaryScanner } from './boundary-scanner.ts';

const [COMMA, COLON, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CARRIAGE_RETURN] = Buffer.from(',:[]{\r');
const SPACE = 0x20;
const BYTES_BEFORE_A_VALUE = [OPEN_ARRAY, COMMA, COLON];

/** The lines on which a message begins and ends, counted from 1. */
export interface LineRange {
  line: number;
  lastLine: number;
}

/** A message as one line of NDJSON, or the reason why it can't be sent. */
export type FileMessage = LineRange & ({ bytes: Buffer } | Rejection);

/** A message that has begun and not yet ended. Its `lastLine` is the latest line on which it has more than white space. */
interface PartialMessage extends LineRange {
  column: number;
  scanner: BoundaryScanner;
  /** False for a number, a string or junk, which no closing bracket ends. */
  isBracketed: boolean;
  /** The message's bytes so far. No more are kept once `size` has passed the limit. */
  pieces: Buffer[];
  size: number;
  /** The latest byte, not counting white space outside strings. */
  lastByte: number;
  /** The first line that ended inside a string. */
  unclosedStringLine: number | null;
}

export class FileSplitter {
  #line = 1;
  /** How many bytes of the current line have been read. A byte-order mark doesn't count. */
  #column = 0;
  #isAfterCarriageReturn = false;
  /** While an array of messages is open, the line on which it began. */
  #arrayLine: number | null = null;
  #partial: PartialMessage | null = null;
  /** Whether the previous message was on a single line and outside an array. */
  #looksLikeNdjson = false;

  /** Yields the messages that end in this chunk. It overwrites the chunk's line breaks with spaces. */
  *push(chunk: Buffer): Generator<FileMessage> {
    let messageStart = 0;
    for (let at = 0; at < chunk.length; ) {
      const byte = chunk[at] ?? 0;
      const partial = this.#partial;
      if (partial && this.#endsBefore(partial, byte)) {
        yield this.#finish(partial, chunk.subarray(messageStart, at));
      } else if (isLineBreak(byte)) {
        this.#passLineBreak(byte);
        chunk[at++] = SPACE;
      } else if (!partial) {
        if (this.#passSeparator(byte)) at++;
        else this.#begin(byte);
        messageStart = at;
      } else if (partial.lastLine < this.#line && isSpace(byte)) {
        // Indentation is passed a byte at a time, so that `#endsBefore` sees the first byte after it.
        this.#advance(1);
        at++;
      } else {
        const { end, isComplete } = this.#scan(partial, chunk, at);
        at = end;
        if (isComplete) yield this.#finish(partial, chunk.subarray(messageStart, end));
      }
    }
    if (this.#partial) appendPiece(this.#partial, chunk.subarray(messageStart));
  }

  /** Yields what is left at the end of the file. */
  *end(): Generator<FileMessage> {
    if (this.#partial) yield this.#finish(this.#partial, Buffer.alloc(0));
    if (this.#arrayLine === null) return;
    const message =
      'The array that begins here is never closed: the file is cut short, or a broken message hides the rest of it';
    yield { line: this.#arrayLine, lastLine: this.#arrayLine, reason: 'not_json', message };
  }

  #advance(columns: number): void {
    this.#column += columns;
    this.#isAfterCarriageReturn = false;
  }

  #passLineBreak(byte: number): void {
    const partial = this.#partial;
    if (partial?.scanner.isInString) {
      // JSON allows no line break in a string. Ending the string here keeps it from swallowing the next messages.
      partial.unclosedStringLine ??= this.#line;
      partial.scanner.isInString = false;
    }
    // CR, LF and CRLF each end one line.
    if (byte === CARRIAGE_RETURN || !this.#isAfterCarriageReturn) this.#line++;
    this.#column = 0;
    this.#isAfterCarriageReturn = byte === CARRIAGE_RETURN;
  }

  /** Passes over a byte that may stand between messages. Returns false for any other byte, which begins a message. */
  #passSeparator(byte: number): boolean {
    const isInArray = this.#arrayLine !== null;
    const isArrayBracket = byte === (isInArray ? CLOSE_ARRAY : OPEN_ARRAY);
    if (isArrayBracket) this.#arrayLine = isInArray ? null : this.#line;
    if (isArrayBracket || byte === COMMA || isSpace(byte)) this.#advance(1);
    // Files that were joined have a byte-order mark at the start of each.
    else if (BYTE_ORDER_MARK.includes(byte)) this.#advance(0);
    else return false;
    return true;
  }

  #begin(firstByte: number): void {
    this.#partial = {
      line: this.#line,
      lastLine: this.#line,
      column: this.#column,
      scanner: new BoundaryScanner(),
      isBracketed: firstByte === OPEN_OBJECT || firstByte === OPEN_ARRAY,
      pieces: [],
      size: 0,
      lastByte: firstByte,
      unclosedStringLine: null,
    };
  }

  /** Whether the message ends without a closing bracket, just before this byte. */
  #endsBefore(partial: PartialMessage, byte: number): boolean {
    if (!partial.isBracketed) return isLineBreak(byte);
    // If a later line opens an object and is indented no deeper than the message, the message may have been cut short.
    // But JSON that is spread over lines without indentation has such lines too. So the line begins a new message only
    // if the file has been NDJSON so far, or if no value could stand at this place.
    if (byte !== OPEN_OBJECT || partial.lastLine === this.#line || this.#column > partial.column) return false;
    const isCutNdjsonLine = this.#looksLikeNdjson && partial.lastLine === partial.line;
    return isCutNdjsonLine || !BYTES_BEFORE_A_VALUE.includes(partial.lastByte);
  }

  /** Reads on from `start` until the message, the line or the chunk ends. `end` is the first byte that it didn't take. */
  #scan(partial: PartialMessage, chunk: Buffer, start: number): { end: number; isComplete: boolean } {
    const { scanner } = partial;
    let end = scanner.findNext(chunk, start);
    let isComplete = false;
    if (end < chunk.length && !isLineBreak(chunk[end])) {
      const endsElement = chunk[end] === COMMA || (chunk[end] === CLOSE_ARRAY && scanner.depth === -1);
      isComplete = partial.isBracketed || (this.#arrayLine !== null && endsElement);
      // The comma or bracket after an unbracketed element belongs to the array, and not to the message.
      if (partial.isBracketed || !isComplete) end++;
    }
    let last = end - 1;
    while (last >= start && !scanner.isInString && isSpace(chunk[last])) last--;
    if (last >= start) partial.lastByte = chunk[last] ?? 0;
    partial.lastLine = this.#line;
    this.#advance(end - start);
    return { end, isComplete };
  }

  #finish(partial: PartialMessage, lastPiece: Buffer): FileMessage {
    this.#partial = null;
    appendPiece(partial, lastPiece);
    const { line, lastLine, size, unclosedStringLine, pieces } = partial;
    this.#looksLikeNdjson = line === lastLine && this.#arrayLine === null;
    if (size > LIMITS.messageBytes) {
      const message = `The message is larger than ${LIMITS.messageBytes / MIB} MiB`;
      return { line, lastLine, reason: 'too_large', message };
    }
    if (unclosedStringLine === null) return { line, lastLine, bytes: Buffer.concat(pieces) };
    return { line, lastLine, reason: 'not_json', message: `A string on line ${unclosedStringLine} is not closed` };
  }
}

function appendPiece(partial: PartialMessage, piece: Buffer): void {
  partial.size += piece.length;
  if (partial.size <= LIMITS.messageBytes) partial.pieces.push(piece);
}
