// Finds the messages in a file of any size without parsing them, so that a broken one spoils no other. The file may
// hold JSON arrays, NDJSON, or indented objects one after another.
import { BYTE_ORDER_MARK, isSpace, LIMITS, MIB, type Rejection } from '@annals/record';

const [QUOTE, BACKSLASH, COMMA, COLON, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT, CR, LF] =
  Buffer.from('"\\,:[]{}\r\n');
const BEFORE_A_VALUE = [OPEN_ARRAY, COMMA, COLON];

/** Where a message begins and ends, counted from 1. */
export interface Lines {
  line: number;
  lastLine: number;
}

/** A message as one line of NDJSON, or why it can't be sent. */
export type Found = Lines & ({ bytes: Buffer } | Rejection);

interface Open extends Lines {
  column: number;
  /** Its bytes in earlier chunks, which are dropped once there are too many. */
  pieces: Buffer[];
  size: number;
  depth: number;
  /** Junk has no bracket to end it. */
  isBare: boolean;
  /** Its last byte that is no white space. */
  last: number;
  string: 'outside' | 'inside' | 'escaped';
  /** The first line on which a string isn't closed. */
  brokenOn: number | null;
}

export class Splitter {
  #line = 1;
  #column = 0;
  #previous = 0;
  /** The line on which the array of messages began, while it is open. */
  #arrayFrom: number | null = null;
  #open: Open | null = null;
  /** Whether the message before was a line of NDJSON. */
  #isByLine = false;

  /** The messages that end in this chunk. It turns the chunk's line breaks into spaces. */
  *push(chunk: Buffer): Generator<Found> {
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at] ?? 0;
      if (this.#open && this.#endsBefore(this.#open, byte)) yield this.#close(this.#open, chunk.subarray(start, at));
      if (!this.#open && this.#begin(byte)) start = at;
      if (this.#open && this.#endsWith(this.#open, byte)) yield this.#close(this.#open, chunk.subarray(start, at + 1));

      if (byte === CR || byte === LF) {
        if (byte === CR || this.#previous !== CR) this.#line++;
        this.#column = 0;
        chunk.fill(' ', at, at + 1);
      } else if (this.#open || !BYTE_ORDER_MARK.includes(byte)) {
        this.#column++;
      }
      this.#previous = byte;
    }
    if (this.#open) keep(this.#open, chunk.subarray(start));
  }

  *end(): Generator<Found> {
    if (this.#open) yield this.#close(this.#open, Buffer.alloc(0));
    if (this.#arrayFrom === null) return;
    const message =
      'The array that begins here is never closed: the file is cut short, or a broken message hides the rest of it';
    yield { line: this.#arrayFrom, lastLine: this.#arrayFrom, reason: 'not_json', message };
  }

  /** Passes over what stands between messages, and tells whether one begins. */
  #begin(byte: number): boolean {
    const inArray = this.#arrayFrom !== null;
    if (isSpace(byte) || byte === COMMA || BYTE_ORDER_MARK.includes(byte)) return false;
    if (byte === (inArray ? CLOSE_ARRAY : OPEN_ARRAY)) {
      this.#arrayFrom = inArray ? null : this.#line;
      return false;
    }
    this.#open = {
      ...{ line: this.#line, column: this.#column, pieces: [], size: 0, depth: 0 },
      isBare: byte !== OPEN_OBJECT && byte !== OPEN_ARRAY,
      ...{ last: byte, lastLine: this.#line, string: 'outside', brokenOn: null },
    };
    return true;
  }

  #endsBefore(open: Open, byte: number): boolean {
    if (open.isBare) {
      const endsElement = this.#arrayFrom !== null && open.string === 'outside' && open.depth === 0;
      return byte === CR || byte === LF || (endsElement && (byte === COMMA || byte === CLOSE_ARRAY));
    }
    // A line that begins like this message did is the next one, and this one was cut short. But JSON that is spread
    // over lines without indenting has such lines too.
    if (byte !== OPEN_OBJECT || open.lastLine === this.#line || this.#column > open.column) return false;
    return (this.#isByLine && open.lastLine === open.line) || !BEFORE_A_VALUE.includes(open.last);
  }

  #endsWith(open: Open, byte: number): boolean {
    if (isSpace(byte) && (open.string === 'outside' || byte === CR || byte === LF)) {
      if (open.string !== 'outside') open.brokenOn ??= this.#line;
      open.string = 'outside';
      return false;
    }
    open.last = byte;
    open.lastLine = this.#line;
    if (open.string === 'escaped') open.string = 'inside';
    else if (byte === QUOTE) open.string = open.string === 'inside' ? 'outside' : 'inside';
    else if (open.string === 'inside') open.string = byte === BACKSLASH ? 'escaped' : 'inside';
    else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) open.depth++;
    else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) return --open.depth === 0 && !open.isBare;
    return false;
  }

  #close(open: Open, rest: Buffer): Found {
    this.#open = null;
    keep(open, rest);
    const { line, lastLine, size, brokenOn, pieces } = open;
    this.#isByLine = line === lastLine && this.#arrayFrom === null;
    if (size > LIMITS.messageBytes) {
      const message = `The message is larger than ${LIMITS.messageBytes / MIB} MiB`;
      return { line, lastLine, reason: 'too_large', message };
    }
    if (brokenOn === null) return { line, lastLine, bytes: Buffer.concat(pieces) };
    return { line, lastLine, reason: 'not_json', message: `A string on line ${brokenOn} is not closed` };
  }
}

function keep(open: Open, piece: Buffer): void {
  open.size += piece.length;
  if (open.size <= LIMITS.messageBytes) open.pieces.push(piece);
}
