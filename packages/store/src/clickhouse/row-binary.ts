const CHUNK_BYTES = 256 * 1024;
/** A UTF-16 code unit takes at most three bytes of UTF-8, so the length of a string this short fits in one byte. */
const MAX_SHORT_TEXT_LENGTH = 42;
/** Extra room for the item that crosses `CHUNK_BYTES`. */
const SPARE_BYTES = 16 * 1024;

/** A range of bytes in a shared buffer. It is cheaper for the garbage collector than a separate `Buffer`. */
export interface ByteRange {
  buffer: Buffer;
  start: number;
  end: number;
}

/** Returns the value of one lower-case hex digit. */
const parseHexDigit = (digits: string, offset: number): number => {
  const unit = digits.charCodeAt(offset);
  return (unit & 15) + 9 * (unit >> 6);
};

/** Writes values in ClickHouse's RowBinary format. Bytes that `take` has returned are never overwritten. */
export class RowBinaryWriter {
  #buffer = Buffer.allocUnsafe(SPARE_BYTES);
  /** The offset of the first byte that `take` hasn't returned yet. */
  #start = 0;
  #length = 0;

  get hasChunk(): boolean {
    return this.#length - this.#start >= CHUNK_BYTES;
  }

  /** Returns the bytes that were written since the last call. */
  take(): ByteRange {
    const range = { buffer: this.#buffer, start: this.#start, end: this.#length };
    this.#start = this.#length;
    return range;
  }

  bytes({ buffer, start, end }: ByteRange): void {
    this.#reserve(end - start);
    this.#length += buffer.copy(this.#buffer, this.#length, start, end);
  }

  varint(value: number): void {
    this.#reserve(5);
    let rest = value;
    for (; rest >= 0x80; rest >>>= 7) this.#buffer[this.#length++] = (rest & 0x7f) | 0x80;
    this.#buffer[this.#length++] = rest;
  }

  /** Writes `null` and `undefined` as the empty string. */
  string(text: string | null | undefined): void {
    if (!text) {
      this.#reserve(1);
      this.#buffer[this.#length++] = 0;
      return;
    }
    if (text.length <= MAX_SHORT_TEXT_LENGTH) {
      this.#reserve(1 + 3 * MAX_SHORT_TEXT_LENGTH);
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

  /** Writes a `FixedString` of length `bytes`, decoded from the start of `digits`. */
  hex(digits: string, bytes: number): void {
    this.#reserve(bytes);
    const [buffer, start] = [this.#buffer, this.#length];
    for (let offset = 0; offset < bytes; offset++)
      buffer[start + offset] = (parseHexDigit(digits, 2 * offset) << 4) | parseHexDigit(digits, 2 * offset + 1);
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
    // The value is written in two halves, to avoid allocating a BigInt for each call.
    this.#buffer.writeInt32LE(value | 0, this.#length);
    this.#length = this.#buffer.writeInt32LE(Math.floor(value / 2 ** 32), this.#length + 4);
  }

  /** Returns the number of bytes written. For short ASCII strings, this loop is faster than `Buffer.write`. */
  #writeShort(text: string, offset: number): number {
    const buffer = this.#buffer;
    for (let index = 0; index < text.length; index++) {
      const unit = text.charCodeAt(index);
      if (unit > 0x7f) return buffer.write(text, offset);
      buffer[offset + index] = unit;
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
