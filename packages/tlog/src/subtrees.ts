// A tree that is too large to hash again for each proof. Each entry is stored with the roots of the full subtrees
// that end in it, smallest first, and any span of a proof is a few of those.
import { type Hash, hashPair, leftWidth, type Span } from './merkle.ts';

/** Where a full subtree's root is stored. */
export interface Place {
  /** The number of its last entry. */
  entry: number;
  /** It has 2 ** level leaves. */
  level: number;
}

/** The full subtrees that make up a span, from the left. */
export function placesOf([start, end]: Span): Place[] {
  const places: Place[] = [];
  for (let at = start; at < end; ) {
    const width = leftWidth(end - at + 1);
    at += width;
    places.push({ entry: at - 1, level: Math.round(Math.log2(width)) });
  }
  return places;
}

export const joinSubtrees = (roots: readonly Hash[]): Hash => roots.reduceRight((right, left) => hashPair(left, right));

/** The right edge of a tree, which is all that appending to it takes. */
export class Frontier {
  readonly #roots: Hash[];
  #size: number;

  /** `roots` are those at `placesOf([0, size])`. */
  constructor(size: number, roots: readonly Hash[]) {
    this.#size = size;
    this.#roots = [...roots];
  }

  get size(): number {
    return this.#size;
  }

  /** Of one leaf or more. */
  get root(): Hash {
    return joinSubtrees(this.#roots);
  }

  /** Returns what is to be stored with the leaf. */
  append(leaf: Hash): Hash[] {
    const completed = [leaf];
    let root = leaf;
    for (let rest = this.#size++; rest % 2 === 1; rest = (rest - 1) / 2) {
      root = hashPair(this.#roots.pop() ?? '', root);
      completed.push(root);
    }
    this.#roots.push(root);
    return completed;
  }
}
