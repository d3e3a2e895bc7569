/**
 * Random choices that depend on the seed alone, so that every run has the same data. The figures in docs/reference/performance.md
 * are of this very data, so another generator means measuring them all again.
 */
export class Dice {
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed + 1, 0x2c1b3c6d);
  }

  /** From 0 up to, but not including, `count`. */
  below(count: number): number {
    return Math.floor(this.#fraction() * count);
  }

  /** The same, with each number about as likely as 1 in that number: a few are common, and most are rare. */
  skewed(count: number): number {
    return Math.floor((count + 1) ** this.#fraction()) - 1;
  }

  chance(probability: number): boolean {
    return this.#fraction() < probability;
  }

  among<T>(items: readonly T[]): T {
    return items[this.skewed(items.length)] as T;
  }

  hex(digits: number): string {
    let text = '';
    while (text.length < digits) text += (0x10000 + this.below(0x10000)).toString(16).slice(1);
    return text.slice(0, digits);
  }

  uuid(version = 4): string {
    return `${this.hex(8)}-${this.hex(4)}-${version}${this.hex(3)}-a${this.hex(3)}-${this.hex(12)}`;
  }

  #fraction(): number {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let mixed = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  }
}
