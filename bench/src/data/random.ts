/**
 * Makes random choices that depend only on the seed, so that every run has the same data. The figures in
 * docs/reference/performance.md were measured on exactly this data. If you change the generator, measure them all
 * again.
 */
export class BenchmarkRandom {
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed + 1, 0x2c1b3c6d);
  }

  /** Returns an integer from 0 up to, but not including, `count`. */
  below(count: number): number {
    return Math.floor(this.#fraction() * count);
  }

  /**
   * Like `below`, but the likelihood of n is roughly proportional to 1/n: a few values are common, and most are rare.
   */
  skewed(count: number): number {
    return Math.floor((count + 1) ** this.#fraction()) - 1;
  }

  chance(probability: number): boolean {
    return this.#fraction() < probability;
  }

  /** Picks an item. Earlier items are more likely. */
  pick<T>(items: readonly T[]): T {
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
