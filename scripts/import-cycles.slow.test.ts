// Runs the build's own command, with the repository's Biome configuration, on a few files.
import { spawnSync } from 'node:child_process';
import { mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import biome from '../biome.json' with { type: 'json' };
import manifest from '../package.json' with { type: 'json' };

/** `a.ts` always imports `b.ts`, so there is a cycle if the given line of `b.ts` leads back to `a.ts`. */
function checkCycles(lineOfB) {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'annals-test-cycles-'));
  const files = {
    'biome.json': JSON.stringify({ linter: biome.linter }),
    'package.json': '{}',
    'a.ts': "import { b } from './b.ts';\nexport const a = b;\nexport type A = number;\n",
    'b.ts': `${lineOfB}\nexport const b = 1;\n`,
    'c.ts': "export * from './a.ts';\n",
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder.path, name), content);
  const { status, stderr } = spawnSync(manifest.scripts['check:cycles'], { cwd: folder.path, shell: true });
  return { status, stderr: String(stderr) };
}

test('the build runs the check for cycles', () => {
  expect(manifest.scripts.build.split(' ')).toContain('check:cycles');
});

test('files that form no cycle pass', () => {
  expect(checkCycles('')).toMatchObject({ status: 0 });
});

test.each([
  "import { a } from './a.ts';",
  "import type { A } from './a.ts';",
  "import { type A } from './a.ts';",
  "export type { A } from './a.ts';",
  "await import('./a.ts');",
  "import type { A } from './c.ts';",
])('a cycle through %s fails', (line) => {
  expect(checkCycles(line)).toEqual({ status: 1, stderr: expect.stringContaining('noImportCycles') });
});
