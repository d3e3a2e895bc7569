// These tests build the package and run it with the checkout's dependencies.
// `npm run try-install` tests a real install.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };

let cwd;
beforeAll(() => {
  cwd = mkdtempSync(join(tmpdir(), 'annals-test-package-'));
  writeFileSync(join(cwd, 'package.json'), '{"type": "module"}');
  symlinkSync(join(import.meta.dirname, '../../node_modules'), join(cwd, 'node_modules'));
  const built = spawnSync(process.execPath, [join(import.meta.dirname, 'build.ts'), join(cwd, 'dist')]);
  expect([built.status, `${built.stdout}${built.stderr}`]).toEqual([0, '']);
});
afterAll(() => rmSync(cwd, { recursive: true }));

/** Runs the built command. `pretend` is code that runs first, to make this machine look like another. */
function annals(command, { pretend = '', env = {} } = {}) {
  const args = ['--import', `data:text/javascript,${pretend}`, manifest.bin.annals, command];
  return spawnSync(process.execPath, args, { cwd, env, encoding: 'utf8', timeout: 50_000 });
}

test('the command runs, and has the console and the stores beside it', () => {
  expect(annals('--version')).toMatchObject({ status: 0, stdout: `${manifest.version}\n`, stderr: '' });
  const files = ['console/index.html', 'console/licenses.md', 'clickhouse-process.js', 'postgres-process.js'];
  expect(files.filter((file) => !existsSync(join(cwd, 'dist', file)))).toEqual([]);
});

test('the command names the version that it needs if Node is too old', () => {
  const { status, stderr } = annals('serve', {
    pretend: "Object.defineProperty(process.versions, 'node', { value: '24.5.0' })",
  });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^annals: Node 24\.6 or later is needed, .*\n$/)]);
});

test.runIf(process.platform === 'linux')(
  'on musl, the glibc build of ClickHouse is not used although it is installed',
  () => {
    // ffi-rs is loaded first, because it would otherwise look for a musl build that this checkout doesn't have.
    const pretend = `process.getBuiltinModule('module').createRequire(process.cwd() + '/')('ffi-rs');
      process.report.getReport = () => ({ header: {} })`;
    const { status, stderr } = annals('migrate', { pretend });
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^annals: ANNALS_CLICKHOUSE_URL must be set: .* musl/)]);
  },
);

test.each([
  ['platform', 'win32', {}, 'ANNALS_CLICKHOUSE_URL and ANNALS_POSTGRES_URL'],
  ['arch', 's390x', { ANNALS_POSTGRES_URL: 'postgres://127.0.0.1:1/none' }, 'ANNALS_CLICKHOUSE_URL'],
])('where process.%s is %s, the error names the settings to set', (property, value, env, settings) => {
  const pretend = `Object.defineProperty(process, '${property}', { value: '${value}' })`;
  const { status, stderr } = annals('migrate', { pretend, env });
  expect(stderr).toMatch(new RegExp(`^annals: ${settings} must be set: no build .*${value}.*\n$`));
  expect(status).toBe(2);
});
