// Finds the programs that the test servers need, and installs those that are missing into a cache.
import { execFile } from 'node:child_process';
import { existsSync, globSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { lockWithin } from '@annals/embedded';

export const run = promisify(execFile);

const CACHE = process.env.ANNALS_CACHE_DIR ?? join(homedir(), '.cache', 'annals');

/** A server can't be had on this machine. The sentence says how to get it. */
export class Unavailable extends Error {}

export function onPath(program: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return folders.map((folder) => join(folder, program)).find((path) => existsSync(path));
}

/** The cache's folder of this name, which `install` fills the first time. */
export async function installed(name: string, install: (folder: string) => Promise<unknown>): Promise<string> {
  const folder = join(CACHE, name);
  const stamp = join(folder, 'complete');
  await mkdir(CACHE, { recursive: true });
  const release = await lockWithin(Number.POSITIVE_INFINITY, `${folder}.lock`);
  const began = performance.now();
  const say = (state: string): boolean => process.stderr.write(`annals: installing ${name}${state}\n`);
  const progress = setInterval(() => say(` (${Math.round((performance.now() - began) / 1000)} s)`), 10_000);
  try {
    if (existsSync(stamp)) return folder;
    say('');
    await rm(folder, { recursive: true, force: true });
    await install(folder);
    await writeFile(stamp, '');
    return folder;
  } catch (error) {
    if (error instanceof Unavailable) throw error;
    throw new Unavailable(`Installing ${name} failed: ${String(error).trim().slice(-600)}`);
  } finally {
    clearInterval(progress);
    release?.();
  }
}

/** The `bin` folder of a package from conda-forge. `advice` is for a machine without micromamba. */
export async function fromCondaForge(spec: string, advice: string): Promise<string> {
  const folder = await installed(spec.replace('=', '-'), (prefix) => {
    if (!onPath('micromamba')) throw new Unavailable(advice);
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    return run('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, spec]);
  });
  return join(folder, 'bin');
}

/** Unpacks a Debian package, with those that it needs and this machine lacks. Nothing is installed, so this needs no root. */
function fromDebian(name: string, advice: string): Promise<string> {
  return installed(`debian-${name}`, async (cwd) => {
    if (!onPath('apt-get')) throw new Unavailable(advice);
    for (const part of ['lists', 'cache/archives']) await mkdir(join(cwd, part, 'partial'), { recursive: true });
    const own = [`Dir::State::Lists=${cwd}/lists`, `Dir::Cache=${cwd}/cache`, 'Debug::NoLocking=1'];
    const fetching = ['install', '--download-only', '--reinstall', '--no-install-recommends', '--yes', name];
    for (const command of [['update'], fetching])
      await run('apt-get', [...own.flatMap((option) => ['-o', option]), ...command], { cwd });
    for (const file of globSync('cache/archives/*.deb', { cwd })) await run('dpkg', ['--extract', file, '.'], { cwd });
    for (const part of ['lists', 'cache']) await rm(join(cwd, part), { recursive: true });
  });
}

/** The folder of a script that starts an unpacked program with its unpacked libraries. */
async function unpackedProgram(name: string, path: string, advice: string): Promise<string> {
  const folder = await fromDebian(name, advice);
  const script = `#!/bin/sh
here=$(cd "$(dirname "$0")" && pwd)
LD_LIBRARY_PATH=$(printf '%s:' "$here"/usr/lib/*-linux-gnu*/pulseaudio "$here"/usr/lib/*-linux-gnu* "$here"/lib/*-linux-gnu*)$here/usr/lib/${name} \\
  exec "$here/${path}" "$@"
`;
  await writeFile(join(folder, name), script, { mode: 0o755, flag: 'wx' }).catch(() => {});
  return folder;
}

const PROGRAMS = {
  go: (advice: string) => fromCondaForge('go-nocgo', advice),
  jq: (advice: string) => fromCondaForge('jq', advice),
  openssl: (advice: string) => fromCondaForge('openssl', advice),
  'docker-compose': (advice: string) => fromCondaForge('docker-compose', advice),
  helm: (advice: string) => fromCondaForge('kubernetes-helm', advice),
  // conda-forge's Prometheus comes without it.
  promtool: async (advice: string) => join(await fromDebian('prometheus', advice), 'usr', 'bin'),
  chromium: (advice: string) => unpackedProgram('chromium', 'usr/lib/chromium/chromium', advice),
  pgbouncer: (advice: string) => unpackedProgram('pgbouncer', 'usr/sbin/pgbouncer', advice),
};

/** A program from PATH, or else from the cache. Outside CI, `skip` is told if there is no way to get it. */
export async function program(name: keyof typeof PROGRAMS, skip?: (why: string) => never): Promise<string> {
  try {
    return onPath(name) ?? join(await PROGRAMS[name](`Put ${name} on PATH`), name);
  } catch (error) {
    if (error instanceof Unavailable && !process.env.CI) skip?.(error.message);
    throw error;
  }
}

/** The program that a Go module builds to. Go's own cache makes that quick after the first time. */
export async function goProgram(module: string, skip?: (why: string) => never): Promise<string> {
  const built = join(CACHE, `go-${basename(module)}`);
  const env = { ...process.env, CGO_ENABLED: '0' };
  await run(await program('go', skip), ['build', '-buildvcs=false', '-o', built, '.'], { cwd: module, env });
  return built;
}
