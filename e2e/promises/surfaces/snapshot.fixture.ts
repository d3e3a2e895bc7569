import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { breaches } from './compare.fixture.ts';
import { Surface } from './surface.fixture.ts';

/**
 * Fails unless the surface is its snapshot. With `extend`, it writes one that keeps every promise.
 * This is no snapshot of Vitest's, since `-u` would write that whatever it had lost.
 */
export function holdToSnapshot(file, surface, { extend }) {
  const promised = Surface.parse(readFileSync(file, 'utf8'));
  const broken = breaches(promised, surface);
  assert.ok(broken.length === 0, `This breaks programs written against an earlier release:\n${broken.join('\n')}`);
  if (extend) return writeFileSync(file, String(surface));
  const advice = 'Nothing is broken, and this is new. To promise it for good, run: EXTEND=1 npm test -- surfaces.live';
  assert.deepEqual(String(surface).split('\n'), String(promised).split('\n'), advice);
}
