// The Merkle tree of RFC 6962, over SHA-256.
import { hash } from 'node:crypto';

/** 64 hex digits, in lower case. */
export type Hash = string;

/** The leaves from `start` up to, but not including, `end`. */
export type Span = [start: number, end: number];

/** Reused for every interior node. The first byte stays 1, which is the RFC's prefix for such a node. */
const nodeBuffer = Buffer.alloc(65, 1);

export const hashLeaf = (text: string): Hash => hash('sha256', `\0${text}`);

export function hashPair(left: Hash, right: Hash): Hash {
  nodeBuffer.write(left + right, 1, 'hex');
  return hash('sha256', nodeBuffer);
}

export function computeRoot(leaves: readonly Hash[]): Hash {
  const level = leaves.slice();
  for (let width = level.length; width > 1; width = Math.ceil(width / 2)) {
    for (let at = 0; at < width; at += 2) {
      const left = level[at] ?? '';
      level[at / 2] = at + 1 < width ? hashPair(left, level[at + 1] ?? '') : left;
    }
  }
  return level[0] ?? hash('sha256', '');
}

/** Returns the number of leaves in a tree's left subtree, which is the greatest power of two below `size`. */
export function getLeftSubtreeSize(size: number): number {
  let width = 1;
  while (width * 2 < size) width *= 2;
  return width;
}

/** Returns the subtrees whose roots make up an inclusion proof for a leaf, from the leaf upwards. */
export function inclusionSpans(index: number, size: number): Span[] {
  const spans: Span[] = [];
  for (let [start, end] = [0, size]; end - start > 1; ) {
    const middle = start + getLeftSubtreeSize(end - start);
    spans.unshift(index < middle ? [middle, end] : [start, middle]);
    [start, end] = index < middle ? [start, middle] : [middle, end];
  }
  return spans;
}

/** Returns the subtrees whose roots make up a consistency proof from an earlier size, which must be at least 1. */
export function consistencySpans(earlier: number, size: number): Span[] {
  const spans: Span[] = [];
  let [start, end] = [0, size];
  while (end > earlier) {
    const middle = start + getLeftSubtreeSize(end - start);
    spans.unshift(earlier <= middle ? [middle, end] : [start, middle]);
    [start, end] = earlier <= middle ? [start, middle] : [middle, end];
  }
  // If the last subtree starts at 0, it is the whole earlier tree, whose root the verifier already has.
  return start === 0 ? spans : [[start, end], ...spans];
}

/** Computes the root from a leaf and its inclusion proof. Returns `null` if the proof doesn't fit the index and size. */
export function computeRootFromPath(leaf: Hash, index: number, size: number, path: readonly Hash[]): Hash | null {
  const spans = inclusionSpans(index, size);
  if (index >= size || path.length !== spans.length) return null;
  return spans.reduce(
    (root, [start], at) => (start > index ? hashPair(root, path[at] ?? '') : hashPair(path[at] ?? '', root)),
    leaf,
  );
}

export interface Tree {
  size: number;
  root: Hash;
}

/** Checks a consistency proof, which shows that the later tree begins with all the leaves of the earlier tree. */
export function verifyConsistency(earlier: Tree, later: Tree, path: readonly Hash[]): boolean {
  if (earlier.size < 1 || earlier.size > later.size) return false;
  const spans = consistencySpans(earlier.size, later.size);
  if (path.length !== spans.length) return false;
  let [before, after] = [earlier.root, earlier.root];
  for (const [at, [start, end]] of spans.entries()) {
    const sibling = path[at] ?? '';
    if (end === earlier.size) [before, after] = [sibling, sibling];
    else if (start < earlier.size) [before, after] = [hashPair(sibling, before), hashPair(sibling, after)];
    else after = hashPair(after, sibling);
  }
  return before === earlier.root && after === later.root;
}
