import { hash } from 'node:crypto';
import { times } from '@annals/testkit';
import { expect, test } from 'vitest';
import {
  computeRoot,
  computeRootFromPath,
  consistencySpans,
  hashLeaf,
  inclusionSpans,
  verifyConsistency,
} from './merkle.ts';
import { Frontier, joinSubtrees, locateSubtrees } from './subtrees.ts';

const SIZES = times(35, (at) => at + 1);
const LEAVES = times(35, (at) => hashLeaf(`leaf ${at}`));
const OTHER = hashLeaf('other');

/** A literal implementation of section 2.1 of RFC 6962. */
function computeRfcRoot(texts) {
  if (texts.length === 1) return hash('sha256', Buffer.concat([Buffer.of(0), Buffer.from(texts[0])]), 'buffer');
  const k = 2 ** Math.ceil(Math.log2(texts.length) - 1);
  return hash(
    'sha256',
    Buffer.concat([Buffer.of(1), computeRfcRoot(texts.slice(0, k)), computeRfcRoot(texts.slice(k))]),
    'buffer',
  );
}

const buildPath = (spans) => spans.map((span) => computeRoot(LEAVES.slice(...span)));
const buildTree = (size) => ({ size, root: computeRoot(LEAVES.slice(0, size)) });
const listCorruptions = (path) => [
  ...path.map((_, at) => path.with(at, OTHER)),
  [...path, OTHER],
  ...(path.length > 0 ? [path.slice(1)] : []),
];

test('the root matches RFC 6962, whether it is computed at once or leaf by leaf', () => {
  const frontier = new Frontier(0, []);
  for (const size of SIZES) {
    frontier.append(LEAVES[size - 1]);
    const root = computeRfcRoot(times(size, (at) => `leaf ${at}`)).toString('hex');
    expect([buildTree(size).root, frontier.root]).toEqual([root, root]);
  }
});

test('the subtree roots stored with the entries are enough to build every proof', () => {
  const frontier = new Frontier(0, []);
  const stored = LEAVES.map((leaf) => frontier.append(leaf));
  for (const size of SIZES) {
    const spans = times(size, (at) => [...inclusionSpans(at, size), ...consistencySpans(at + 1, size)]).flat();
    const found = spans.map((span) =>
      joinSubtrees(locateSubtrees(span).map(({ entry, level }) => stored[entry][level])),
    );
    expect(found).toEqual(buildPath(spans));
  }
});

test('an inclusion proof fails with another leaf, another index or a corrupted path', () => {
  for (const size of SIZES) {
    for (let index = 0; index < size; index++) {
      const path = buildPath(inclusionSpans(index, size));
      const { root } = buildTree(size);
      expect(computeRootFromPath(LEAVES[index], index, size, path)).toBe(root);
      expect([
        computeRootFromPath(OTHER, index, size, path),
        computeRootFromPath(LEAVES[index], index + 1, size, path),
        ...listCorruptions(path).map((corrupted) => computeRootFromPath(LEAVES[index], index, size, corrupted)),
      ]).not.toContain(root);
    }
  }
});

test('a consistency proof holds for each earlier size, and fails with another root or a corrupted path', () => {
  for (const size of SIZES) {
    for (let earlier = 1; earlier <= size; earlier++) {
      const [before, after, path] = [buildTree(earlier), buildTree(size), buildPath(consistencySpans(earlier, size))];
      expect(verifyConsistency(before, after, path)).toBe(true);
      expect([
        verifyConsistency({ ...before, root: OTHER }, after, path),
        verifyConsistency(before, { ...after, root: OTHER }, path),
        ...listCorruptions(path).map((corrupted) => verifyConsistency(before, after, corrupted)),
      ]).not.toContain(true);
    }
  }
});

test('subtree locations are exact in a tree of more than 2 ** 32 entries', () => {
  expect(locateSubtrees([0, 2 ** 40 + 3])).toEqual([
    { entry: 2 ** 40 - 1, level: 40 },
    { entry: 2 ** 40 + 1, level: 1 },
    { entry: 2 ** 40 + 2, level: 0 },
  ]);
});
