import { mkdirSync, mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { findBoundaryFaults } from './boundaries.ts';

/** Checks a temporary workspace. Each member is given either as its source, or as the dependencies in its manifest. */
function checkWorkspace(members) {
  using root = mkdtempDisposableSync(join(tmpdir(), 'annals-test-workspace-'));
  for (const [folder, content] of Object.entries(members)) {
    const [source, dependencies] = typeof content === 'string' ? [content, {}] : ['', content];
    mkdirSync(join(root.path, folder, 'src'), { recursive: true });
    writeFileSync(
      join(root.path, folder, 'package.json'),
      JSON.stringify({ name: `@x/${basename(folder)}`, dependencies }),
    );
    writeFileSync(join(root.path, folder, 'src/index.ts'), source);
  }
  return findBoundaryFaults(root.path);
}

test.each([
  ["import { b } from '@x/b';"],
  ["export * from '../../b/src/index.ts';"],
  ["await import('@x/b/deep');"],
  [{ '@x/b': 'workspace:*' }],
])('a service may not use a service: %j', (use) => {
  expect(checkWorkspace({ 'services/a': use, 'services/b': '' })).toEqual([
    'services/a imports the service services/b. Only packages/cli may import a service',
  ]);
});

test('the CLI may use services, and they may use packages', () => {
  expect(
    checkWorkspace({ 'packages/cli': "import '@x/a'", 'services/a': "import '@x/ab'", 'packages/ab': '' }),
  ).toEqual([]);
});

test('a cycle between packages is reported with its path', () => {
  const faults = checkWorkspace({
    'packages/a': "import '@x/b'",
    'packages/b': { '@x/c': '*' },
    'packages/c': "import '@x/a'",
  });
  expect(faults).toEqual([expect.stringMatching(/^These packages form a cycle: (@x\/\w) → @x\/\w → @x\/\w → \1$/)]);
});
