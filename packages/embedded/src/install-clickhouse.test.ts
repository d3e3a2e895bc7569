import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import chdb from 'chdb/package.json' with { type: 'json' };
import { expect, onTestFinished, test, vi } from 'vitest';
import { installClickHouse } from './install-clickhouse.ts';

const BUILDS = [
  [{ os: 'darwin', cpu: 'arm64' }, 'lib-darwin-arm64'],
  [{ os: 'darwin', cpu: 'x64' }, 'lib-darwin-x64'],
  [{ os: 'linux', cpu: 'arm64', libc: 'glibc' }, 'lib-linux-arm64-gnu'],
  [{ os: 'linux', cpu: 'x64', libc: 'glibc' }, 'lib-linux-x64-gnu'],
];
const [[MAC]] = BUILDS;

/** A `node_modules` that has chdb's real manifest and no build, and a fake registry to install from. */
function createCheckout() {
  const nodeModules = mkdtempSync(join(tmpdir(), 'annals-test-'));
  onTestFinished(() => rmSync(nodeModules, { recursive: true }));
  mkdirSync(join(nodeModules, 'chdb'));
  writeFileSync(join(nodeModules, 'chdb/package.json'), JSON.stringify(chdb));
  const log = vi.fn();
  const download = vi.fn((spec, folder) => {
    mkdirSync(join(folder, 'node_modules', spec.slice(0, spec.lastIndexOf('@'))), { recursive: true });
  });
  return {
    log,
    download,
    install: (platform) => installClickHouse(join(nodeModules, 'chdb'), platform, download, log),
    list: (folder = '.') => readdirSync(join(nodeModules, folder)).sort(),
  };
}

test('these tests cover every build that chdb has', () => {
  expect(BUILDS.map(([, build]) => `@chdb/${build}`)).toEqual(Object.keys(chdb.optionalDependencies).sort());
});

test.each(BUILDS)('%j gets %s, in the version that chdb asks for', (platform, build) => {
  const { install, download, list } = createCheckout();
  install(platform);

  const name = `@chdb/${build}`;
  expect(download).toHaveBeenCalledExactlyOnceWith(`${name}@${chdb.optionalDependencies[name]}`, expect.any(String));
  expect(list()).toEqual(['@chdb', 'chdb']);
  expect(list('@chdb')).toEqual([build]);
});

test('a build that is already installed is not downloaded again', () => {
  const { install, download } = createCheckout();
  install(MAC);
  install(MAC);
  expect(download).toHaveBeenCalledOnce();
});

test.each([
  [{ os: 'linux', cpu: 'x64', libc: 'musl' }, 'linux x64 with musl'],
  [{ os: 'linux', cpu: 'arm64', libc: 'musl' }, 'linux arm64 with musl'],
  [{ os: 'linux', cpu: 's390x', libc: 'glibc' }, 'linux s390x with glibc'],
  [{ os: 'freebsd', cpu: 'x64' }, 'freebsd x64'],
  [{ os: 'win32', cpu: 'x64' }, 'win32 x64'],
])('%j has no build, and is told to use a server', (platform, description) => {
  const { install, download, log } = createCheckout();
  install(platform);

  expect(download).not.toHaveBeenCalled();
  expect(log).toHaveBeenCalledExactlyOnceWith(
    expect.stringMatching(`no build for ${description}, .* set ANNALS_CLICKHOUSE_URL`),
  );
});

test('a failed download names the alternative, and leaves nothing behind', () => {
  const { install, download, list } = createCheckout();
  download.mockImplementationOnce((_spec, folder) => {
    mkdirSync(join(folder, 'node_modules/@chdb/lib-darwin-arm64'), { recursive: true });
    throw new Error('The connection was lost');
  });

  expect(() => install(MAC)).toThrow(/^couldn't install @chdb\/lib-darwin-arm64@.* set ANNALS_CLICKHOUSE_URL/);
  expect(list()).toEqual(['chdb']);
});
