const CHUNK_BYTES = 256 * 1024;
/** A UTF-16 unit takes at most three bytes, so text this short has a length that fits in one. */
const SHORT_TEXT = 42;
/** Room for the item that fills a chunk. */
const SPARE_BYTES = 16 * 1024;

/** Bytes that were written. It costs the collector less than a `Buffer` of their own would. */
export interface Piece {
  buffer: Buffer;
  start: number;
  end: number;
}

/** The value of `0` to `9`, or of `a` to `f`. */
const digitAt = (digits: string, at: number): number => {
  const unit = digits.charCodeAt(at);
  return (unit & 15) + 9 * (unit >> 6);
};

/** Writes values in ClickHouse's RowBinary format. What has been taken is never written over. */
export class RowBinary {
  #buffer = Buffer.allocUnsafe(SPARE_BYTES);
  /** Where what hasn't been taken begins. */
  #start = 0;
  #length = 0;

  get hasChunk(): boolean {
    return this.#length - this.#start >= CHUNK_BYTES;
  }

  /** What was written since the last call. */
  take(): Piece {
    const piece = { buffer: this.#buffer, start: this.#start, end: this.#length };
    this.#start = this.#length;
    return piece;
  }

  piece({ buffer, start, end }: Piece): void {
    this.#reserve(end - start);
    this.#length += buffer.copy(this.#buffer, this.#length, start, end);
  }

  varint(value: number): void {
    this.#reserve(5);
    let rest = value;
    for (; rest >= 0x80; rest >>>= 7) this.#buffer[this.#length++] = (rest & 0x7f) | 0x80;
    this.#buffer[this.#length++] = rest;
  }

  /** What is unknown is written as empty. */
  string(text: string | null | undefined): void {
    if (!text) {
      this.#reserve(1);
      this.#buffer[this.#length++] = 0;
      return;
    }
    if (text.length <= SHORT_TEXT) {
      this.#reserve(1 + 3 * SHORT_TEXT);
      const bytes = this.#writeShort(text, this.#length + 1);
      this.#buffer[this.#length] = bytes;
      this.#length += 1 + bytes;
      return;
    }
    const bytes = Buffer.byteLength(text);
    this.varint(bytes);
    this.#reserve(bytes);
    this.#length += this.#buffer.write(text, this.#length);
  }

  /** A `FixedString` of this many bytes, from the first of these hex digits. */
  hex(digits: string, bytes: number): void {
    this.#reserve(bytes);
    const [buffer, start] = [this.#buffer, this.#length];
    for (let at = 0; at < bytes; at++)
      buffer[start + at] = (digitAt(digits, 2 * at) << 4) | digitAt(digits, 2 * at + 1);
    this.#length += bytes;
  }

  uint16(value: number): void {
    this.#reserve(2);
    this.#length = this.#buffer.writeUInt16LE(value, this.#length);
  }

  uint32(value: number): void {
    this.#reserve(4);
    this.#length = this.#buffer.writeUInt32LE(value, this.#length);
  }

  int64(value: number): void {
    this.#reserve(8);
    // In two halves, since a BigInt would be made and collected for each.
    this.#buffer.writeInt32LE(value | 0, this.#length);
    this.#length = this.#buffer.writeInt32LE(Math.floor(value / 2 ** 32), this.#length + 4);
  }

  /** Copying a little ASCII by hand costs less than the call into Node would. */
  #writeShort(text: string, at: number): number {
    const buffer = this.#buffer;
    for (let index = 0; index < text.length; index++) {
      const unit = text.charCodeAt(index);
      if (unit > 0x7f) return buffer.write(text, at);
      buffer[at + index] = unit;
    }
    return text.length;
  }

  #reserve(bytes: number): void {
    if (this.#length + bytes <= this.#buffer.length) return;
    const next = Buffer.allocUnsafe(this.#length - this.#start + bytes + CHUNK_BYTES + SPARE_BYTES);
    this.#length = this.#buffer.copy(next, 0, this.#start, this.#length);
    this.#start = 0;
    this.#buffer = next;
  }
}
