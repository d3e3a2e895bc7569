// Each file that scans bytes declares these for itself, because imported constants make this loop a third slower.
const QUOTE = 0x22;
const [BACKSLASH, COMMA, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT, CARRIAGE_RETURN, LINE_FEED] =
  Buffer.from('\\,[]{}\r\n');

/**
 * Finds where JSON values end, without parsing them. It follows strings and brackets and nothing else, so it accepts
 * invalid JSON too. It keeps its state between calls, so the bytes may come in chunks.
 *
 * All splitting that depends on JSON's syntax is built on it: `splitArray` and `FileSplitter`.
 */
export class BoundaryScanner {
  /** Opening brackets minus closing brackets so far. It is -1 after the bracket that closes an enclosing array. */
  depth = 0;
  isInString = false;
  /** The index of the byte that follows a backslash, or -1. It is 0 if the previous chunk ended with the backslash. */
  #escapedAt = -1;

  /**
   * Scans from `start` up to and including the next byte at which a value may end, and returns the index of that byte, or
   * `bytes.length` if there is none. Such a byte is one of these:
   *
   * - a comma at depth 0;
   * - a closing bracket that leaves the depth at 0 or below;
   * - a line break, even inside a string, where JSON allows none. The caller decides what that means.
   */
  findNext(bytes: Uint8Array, start: number): number {
    let at = this.isInString ? this.#skipString(bytes, start) : start;
    // A local variable is faster than a field.
    let { depth } = this;
    while (at < bytes.length && !this.isInString) {
      const byte = bytes[at];
      if (byte === QUOTE) {
        at = this.#skipString(bytes, at + 1);
        continue;
      }
      if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) depth++;
      else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) {
        if (--depth <= 0) break;
      } else if ((byte === COMMA && depth === 0) || byte === LINE_FEED || byte === CARRIAGE_RETURN) break;
      at++;
    }
    this.depth = depth;
    return at;
  }

  /** Returns the index after the string's closing quote. At a line break or the end of the bytes, the string stays open. */
  #skipString(bytes: Uint8Array, start: number): number {
    let at = start;
    for (; at < bytes.length; at++) {
      const byte = bytes[at] ?? 0;
      // Most bytes are plain text, so that case is tested first.
      if (byte > QUOTE && byte !== BACKSLASH) continue;
      if (byte === LINE_FEED || byte === CARRIAGE_RETURN) break;
      if (byte === QUOTE && at !== this.#escapedAt) {
        this.isInString = false;
        this.#escapedAt = -1;
        return at + 1;
      }
      if (byte === BACKSLASH && at !== this.#escapedAt) this.#escapedAt = at + 1;
    }
    this.isInString = true;
    this.#escapedAt = at === bytes.length && this.#escapedAt === at ? 0 : -1;
    return at;
  }
}
