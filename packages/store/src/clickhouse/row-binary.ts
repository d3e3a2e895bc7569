const CHUNK_BYTES = 256 * 1024;
/** A UTF-16 unit takes at most three bytes, so text this short has a length that fits in one. */
const SHORT_TEXT = 42;

/** Writes values in ClickHouse's RowBinary format. */
export class RowBinary {
  #buffer = Buffer.allocUnsafe(2 * CHUNK_BYTES);
  #length = 0;

  get hasChunk(): boolean {
    return this.#length >= CHUNK_BYTES;
  }

  /** What was written since the last call. */
  take(): Buffer {
    const chunk = Buffer.from(this.#buffer.subarray(0, this.#length));
    this.#length = 0;
    return chunk;
  }

  varint(value: number): void {
    this.#reserve(5);
    let rest = value;
    for (; rest >= 0x80; rest >>>= 7) this.#buffer[this.#length++] = (rest & 0x7f) | 0x80;
    this.#buffer[this.#length++] = rest;
  }

  string(text: string): void {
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
    this.#length += this.#buffer.write(digits, this.#length, bytes, 'hex');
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
    this.#buffer = Buffer.concat([this.#buffer.subarray(0, this.#length)], this.#length + bytes + CHUNK_BYTES);
  }
}
