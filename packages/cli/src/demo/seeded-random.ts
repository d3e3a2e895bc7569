import { hash } from 'node:crypto';

/**
 * A random generator that depends only on its seed. Every start of the demo therefore sends the same events,
 * so a restart adds no duplicate rows.
 */
export class SeededRandom {
  #state: string;

  constructor(seed: string) {
    this.#state = seed;
  }

  hex(digits: number): string {
    this.#state = hash('sha256', this.#state);
    return this.#state.slice(0, digits);
  }

  /** Returns an integer from 0 up to, but not including, `count`. */
  below(count: number): number {
    return Number.parseInt(this.hex(8), 16) % count;
  }

  /** Picks one item. Earlier items are more likely than later ones. */
  pick<Item>(items: readonly Item[]): Item {
    return items[Math.min(this.below(items.length), this.below(items.length))] as Item;
  }

  uuid(version = 4): string {
    return this.hex(30).replace(/(.{8})(.{4})(.{3})(.{3})/, `$1-$2-${version}$3-a$4-`);
  }
}
