import { hash } from 'node:crypto';
import { expect, test } from 'vitest';
import { TombstoneDigest } from './removals.ts';

test('the digest has a line for each tombstone, even if a repeated step wrote a tombstone twice', () => {
  const [first, second] = [0, 1].map((position) => ({ batch: 'b', position, hash: `h${position}` }));
  const digest = new TombstoneDigest();
  digest.add([first]);
  digest.add([first, second, second]);
  expect([digest.count, digest.end()]).toEqual([2, hash('sha256', 'b 0 h0\nb 1 h1\n')]);
});
