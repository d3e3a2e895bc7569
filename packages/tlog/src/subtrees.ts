// The ledger's tree is too large to hash again for each proof. So each entry is stored with the roots of the full
// subtrees that end at that entry, smallest first. Any hash in a proof can be computed from a few of those roots.
import { getLeftSubtreeSize, type Hash, hashPair, type Span } from './merkle.ts';

/** Where a full subtree's root is stored. */
export interface SubtreeLocation {
  /** The number of the subtree's last entry. */
  entry: number;
  /** The subtree has 2 ** level leaves. */
  level: number;
}

/** Returns the full subtrees that make up a span, from left to right. */
export function locateSubtrees([start, end]: Span): SubtreeLocation[] {
  const locations: SubtreeLocation[] = [];
  for (let at = start; at < end; ) {
    const width = getLeftSubtreeSize(end - at + 1);
    at += width;
    locations.push({ entry: at - 1, level: Math.round(Math.log2(width)) });
  }
  return locations;
}

/** Computes the root of a span from the roots of its full subtrees. */
export const joinSubtrees = (roots: readonly Hash[]): Hash => roots.reduceRight((right, left) => hashPair(left, right));

/** The right edge of a tree, also called a compact range. It is enough to append leaves and compute the new root. */
export class Frontier {
  readonly #roots: Hash[];
  #size: number;

  /** `roots` are the roots of the full subtrees that make up the span `[0, size]`. */
  constructor(size: number, roots: readonly Hash[]) {
    this.#size = size;
    this.#roots = [...roots];
  }

  get size(): number {
    return this.#size;
  }

  /** Throws if the tree is empty. */
  get root(): Hash {
    return joinSubtrees(this.#roots);
  }

  /** Returns the roots of the full subtrees that end at this leaf, which the caller stores with the entry. */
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
