// Runs the installer and the real npm against a registry on loopback, in a Node that claims to be on an Arm Mac.
import { execFile, execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import chdb from 'chdb/package.json' with { type: 'json' };
import { beforeEach, expect, onTestFinished, test } from 'vitest';

const NAME = '@chdb/lib-darwin-arm64';
const VERSION = chdb.optionalDependencies[NAME];
const PRETEND_MAC = "Object.defineProperties(process, { platform: { value: 'darwin' }, arch: { value: 'arm64' } })";

let folder;

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'annals-test-'));
  for (const file of ['install-clickhouse.ts', 'clickhouse-package.ts'])
    cpSync(join(import.meta.dirname, file), join(folder, file));
  writeFile('package.json', '{"type": "module"}');
  writeFile('node_modules/chdb/package.json', JSON.stringify(chdb));
  return () => rmSync(folder, { recursive: true });
});

function writeFile(path, content) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), content);
}

function packBuild(library) {
  writeFile('package/package.json', JSON.stringify({ name: NAME, version: VERSION }));
  writeFile('package/libchdb.so', library);
  return execFileSync('tar', ['-czf', '-', 'package'], { cwd: folder });
}

/** Starts a registry that lists the checksum of `published`, but answers a download with `served`. */
async function startRegistry(published, served = published) {
  const integrity = `sha512-${createHash('sha512').update(published).digest('base64')}`;
  const server = createServer(({ url, headers }, response) => {
    if (url === '/build.tgz') return response.end(served);
    const release = { name: NAME, version: VERSION, dist: { integrity, tarball: `http://${headers.host}/build.tgz` } };
    response.end(JSON.stringify({ name: NAME, versions: { [VERSION]: release } }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

function runInstaller(registry) {
  // None of the user's own npm settings apply, so npm asks only the test's registry.
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    npm_config_globalconfig: join(folder, 'no-npmrc'),
    npm_config_registry: registry,
    npm_config_fetch_retries: '0',
    npm_config_update_notifier: 'false',
  };
  const args = ['--import', `data:text/javascript,${PRETEND_MAC}`, 'install-clickhouse.ts'];
  return new Promise((resolve) => {
    execFile(process.execPath, args, { cwd: folder, env }, (error, _stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stderr }),
    );
  });
}

test("the platform's build is installed from npm's registry, and an interrupted download is cleared away", async () => {
  writeFile('node_modules/.chdb-download/node_modules/leftover', '');
  const registry = await startRegistry(packBuild('the library'));

  expect(await runInstaller(registry)).toMatchObject({ status: 0 });
  expect(readFileSync(join(folder, 'node_modules', NAME, 'libchdb.so'), 'utf8')).toBe('the library');
  expect(readdirSync(join(folder, 'node_modules')).sort()).toEqual(['@chdb', 'chdb']);
});

test("a download that doesn't match the registry's checksum is not installed", async () => {
  const registry = await startRegistry(packBuild('the library'), packBuild('a damaged library'));

  expect(await runInstaller(registry)).toEqual({
    status: 1,
    stderr: expect.stringMatching(/EINTEGRITY.*annals: couldn't install @chdb\/lib-darwin-arm64@/s),
  });
  expect(readdirSync(join(folder, 'node_modules'))).toEqual(['chdb']);
});
