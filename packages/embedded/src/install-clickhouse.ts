// Installs the embedded ClickHouse for this platform, if pnpm hasn't. `scripts/setup.sh` and the Dockerfile run this.
//
// `chdb` has an optional dependency for each platform. pnpm locks only the optional dependencies that its registry
// has at that moment, and silently drops the others. Our lockfile has only the Linux x64 build for that reason, and
// an entry can't be added by hand without the package's checksum. This file can go once the lockfile has all four.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import {
  chooseClickHousePackage,
  describePlatform,
  detectPlatform,
  type Platform,
  SUPPORTED_PLATFORMS,
} from './clickhouse-package.ts';

/** Puts the package that `spec` names into `node_modules` under `folder`, or throws. */
type Download = (spec: string, folder: string) => void;

const ALTERNATIVE = 'To use a ClickHouse server instead, set ANNALS_CLICKHOUSE_URL and run scripts/annals serve.';

/** npm uses the user's own registry, and refuses a download that doesn't match the checksum that the registry lists. */
function downloadWithNpm(spec: string, folder: string): void {
  // The flags of an `npm install --global` or `npm pack --dry-run` that started set-up reach this npm through the
  // environment, so they are switched off again.
  const flags = ['--global=false', '--location=project', '--dry-run=false', '--no-save', '--no-audit', '--no-fund'];
  execFileSync('npm', ['install', '--prefix', folder, ...flags, '--ignore-scripts', '--loglevel=error', spec], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
}

/**
 * Installs the build beside `chdbFolder`, where pnpm would have put it, so that an upgrade of `chdb` can't find an old
 * build. A platform that has no build gets a warning and no error, because Annals still runs there with a server.
 */
export function installClickHouse(
  chdbFolder: string,
  platform: Platform,
  download: Download,
  log: (message: string) => void,
): void {
  const name = chooseClickHousePackage(platform);
  if (!name) {
    const problem = `the embedded ClickHouse has no build for ${describePlatform(platform)}, so the demo can't run here`;
    log(`${problem}. There are builds for ${SUPPORTED_PLATFORMS}. ${ALTERNATIVE}`);
    return;
  }
  const nodeModules = dirname(chdbFolder);
  const target = join(nodeModules, name);
  if (existsSync(target)) return;

  const { optionalDependencies } = JSON.parse(readFileSync(join(chdbFolder, 'package.json'), 'utf8'));
  const spec = `${name}@${optionalDependencies[name]}`;
  log(`installing the embedded ClickHouse, ${spec}. This is a large download`);
  // The package is moved into place only when it is complete. The staging folder has a fixed name, so that the next
  // run removes what an interrupted download left there.
  const staging = join(nodeModules, '.chdb-download');
  const removeStaging = (): void => rmSync(staging, { recursive: true, force: true });
  removeStaging();
  try {
    download(spec, staging);
    mkdirSync(dirname(target), { recursive: true });
    renameSync(join(staging, 'node_modules', name), target);
  } catch (cause) {
    const reason = cause instanceof Error && 'code' in cause ? ` (${cause.code})` : '';
    throw new Error(`couldn't install ${spec}${reason}. Check that npm's registry has it. ${ALTERNATIVE}`, { cause });
  } finally {
    removeStaging();
  }
}

if (import.meta.main) {
  const log = (message: string): void => console.error(`annals: ${message}`);
  const chdbFolder = dirname(createRequire(import.meta.url).resolve('chdb/package.json'));
  try {
    installClickHouse(chdbFolder, detectPlatform(), downloadWithNpm, log);
  } catch (error) {
    log(error instanceof Error ? error.message : String(error));
    process.exitCode = 1;
  }
}
