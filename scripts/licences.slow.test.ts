import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const ROOT = join(import.meta.dirname, '..');
/** None of these puts terms on the code of whoever uses Annals. The last is for fonts. */
const ALLOWED = [
  '0BSD',
  'Apache-2.0',
  'BlueOak-1.0.0',
  'BSD-2-Clause',
  'BSD-3-Clause',
  'ISC',
  'MIT',
  'Unlicense',
  'OFL-1.1',
];

function installed() {
  const shipped = ['annals', '@annals/cli', '@annals/client'].flatMap((name) => ['--filter-prod', `${name}...`]);
  const json = execFileSync('pnpm', [...shipped, 'licenses', 'list', '--prod', '--json'], { cwd: ROOT });
  return Object.values(JSON.parse(json)).flat();
}

/** These are development dependencies to pnpm, so the list is the one that Vite writes beside the bundle. */
function bundled() {
  const notices = readFileSync(join(ROOT, 'packages/console/dist/licenses.md'), 'utf8');
  return Array.from(notices.matchAll(/^## (\S+) - \S+(?: \((.+)\))?$/gm), ([, name, license]) => ({ name, license }));
}

test.each([
  ['the server and the kit install', installed, ['fast-uri', 'chdb', 'proxy-addr']],
  ['the console bundles', bundled, ['scheduler', '@fontsource-variable/inter']],
])('all that %s has an allowed licence', (_, list, some) => {
  const packages = list();
  expect(packages.map(({ name }) => name)).toEqual(expect.arrayContaining(some));
  expect(
    packages.filter(({ license }) => !ALLOWED.includes(license)).map(({ name, license }) => `${name}: ${license}`),
  ).toEqual([]);
});
