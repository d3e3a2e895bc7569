import { mkdirSync, mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findDependencyFaults } from './dependencies.ts';

function checkManifests({ root = {}, query = {} }) {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'annals-test-workspace-'));
  const manifests = {
    '.': { dependencies: { zod: '4.0.0' }, ...root },
    'packages/cli': { name: '@annals/cli', dependencies: { '@annals/query': 'workspace:*' } },
    'services/query': { name: '@annals/query', dependencies: { zod: '4.0.0' }, ...query },
    'packages/testkit': { name: '@annals/testkit', dependencies: { kafkajs: '^2' } },
  };
  for (const [path, manifest] of Object.entries(manifests)) {
    mkdirSync(join(folder.path, path), { recursive: true });
    writeFileSync(join(folder.path, path, 'package.json'), JSON.stringify({ version: '1.0.0', ...manifest }));
  }
  return findDependencyFaults(folder.path);
}

test('the root needs to list only the dependencies that the command uses', () => {
  expect(checkManifests({})).toEqual([]);
});

test.each([
  [{ root: { dependencies: {} } }, 'must have "zod": "4.0.0", as @annals/query does'],
  [{ query: { dependencies: { zod: '4.1.0' } } }, 'must have "zod": "4.1.0"'],
  [{ query: { dependencies: { zod: '^4.0.0' } } }, 'must name one version of zod'],
  [{ query: { dependencies: {} } }, "have zod, which the command doesn't use"],
  [{ query: { version: '1.1.0' } }, "@annals/query must have the root's version"],
  [{ root: { devDependencies: { '@annals/query': 'workspace:*' } } }, "can't depend on @annals/query"],
])('%j is a fault', (changes, fault) => {
  expect(checkManifests(changes)).toEqual([expect.stringContaining(fault)]);
});
