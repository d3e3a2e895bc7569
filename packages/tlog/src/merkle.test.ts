import { hash } from 'node:crypto';
import { times } from '@annals/testkit';
import { expect, test } from 'vitest';
import { consistencySpans, extendsTree, hashLeaf, inclusionSpans, rootFromPath, rootOf } from './merkle.ts';
import { Frontier, joinSubtrees, placesOf } from './subtrees.ts';

const SIZES = times(35, (at) => at + 1);
const LEAVES = times(35, (at) => hashLeaf(`leaf ${at}`));
const OTHER = hashLeaf('other');

/** Section 2.1 of RFC 6962, as it reads. */
function byDefinition(texts) {
  if (texts.length === 1) return hash('sha256', Buffer.concat([Buffer.of(0), Buffer.from(texts[0])]), 'buffer');
  const k = 2 ** Math.ceil(Math.log2(texts.length) - 1);
  return hash(
    'sha256',
    Buffer.concat([Buffer.of(1), byDefinition(texts.slice(0, k)), byDefinition(texts.slice(k))]),
    'buffer',
  );
}

const pathOf = (spans) => spans.map((span) => rootOf(LEAVES.slice(...span)));
const treeOf = (size) => ({ size, root: rootOf(LEAVES.slice(0, size)) });
const spoilings = (path) => [
  ...path.map((_, at) => path.with(at, OTHER)),
  [...path, OTHER],
  ...(path.length > 0 ? [path.slice(1)] : []),
];

test('a root is the one that the RFC defines, all at once or leaf by leaf', () => {
  const frontier = new Frontier(0, []);
  for (const size of SIZES) {
    frontier.append(LEAVES[size - 1]);
    const root = byDefinition(times(size, (at) => `leaf ${at}`)).toString('hex');
    expect([treeOf(size).root, frontier.root]).toEqual([root, root]);
  }
});

test('what is stored with each entry gives the hashes of every proof', () => {
  const frontier = new Frontier(0, []);
  const stored = LEAVES.map((leaf) => frontier.append(leaf));
  for (const size of SIZES) {
    const spans = times(size, (at) => [...inclusionSpans(at, size), ...consistencySpans(at + 1, size)]).flat();
    const found = spans.map((span) => joinSubtrees(placesOf(span).map(({ entry, level }) => stored[entry][level])));
    expect(found).toEqual(pathOf(spans));
  }
});

test('a path leads to the root only from its own leaf and place, and only whole', () => {
  for (const size of SIZES) {
    for (let index = 0; index < size; index++) {
      const path = pathOf(inclusionSpans(index, size));
      const { root } = treeOf(size);
      expect(rootFromPath(LEAVES[index], index, size, path)).toBe(root);
      expect([
        rootFromPath(OTHER, index, size, path),
        rootFromPath(LEAVES[index], index + 1, size, path),
        ...spoilings(path).map((spoiled) => rootFromPath(LEAVES[index], index, size, spoiled)),
      ]).not.toContain(root);
    }
  }
});

test('a tree extends each earlier one, and no other', () => {
  for (const size of SIZES) {
    for (let earlier = 1; earlier <= size; earlier++) {
      const [before, after, path] = [treeOf(earlier), treeOf(size), pathOf(consistencySpans(earlier, size))];
      expect(extendsTree(before, after, path)).toBe(true);
      expect([
        extendsTree({ ...before, root: OTHER }, after, path),
        extendsTree(before, { ...after, root: OTHER }, path),
        ...spoilings(path).map((spoiled) => extendsTree(before, after, spoiled)),
      ]).not.toContain(true);
    }
  }
});

test('places are exact in a tree of more than 2 ** 32 entries', () => {
  expect(placesOf([0, 2 ** 40 + 3])).toEqual([
    { entry: 2 ** 40 - 1, level: 40 },
    { entry: 2 ** 40 + 1, level: 1 },
    { entry: 2 ** 40 + 2, level: 0 },
  ]);
});
