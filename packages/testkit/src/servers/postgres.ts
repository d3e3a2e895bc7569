import { globSync, realpathSync } from 'node:fs';
import { chown, cp } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { freePort } from '@annals/embedded';
import { eventually } from '../eventually.ts';
import { findOnPath, installFromCondaForge, run } from './install.ts';
import { type LocalServer, runProgram, scratchFolder } from './program.ts';

/** Postgres refuses to run as root, so root runs it as the user `nobody`. */
const NOBODY = 65_534;
const isRoot = process.getuid?.() === 0;

async function findPostgres(scratch: string): Promise<string> {
  const found = findOnPath('initdb') ?? globSync('/usr/lib/postgresql/*/bin/initdb').sort().at(-1);
  if (found) return dirname(realpathSync(found));
  const bin = await installFromCondaForge('postgresql', 'Install PostgreSQL 14 or later, with initdb on PATH');
  if (!isRoot) return bin;
  // `nobody` can't read root's cache, so it gets a copy of the program.
  await cp(dirname(bin), join(scratch, 'program'), { recursive: true, verbatimSymlinks: true });
  return join(scratch, 'program', 'bin');
}

/** `prepare` may write into the new data folder, which holds `postgresql.conf` and `pg_hba.conf`. */
export async function startPostgres(prepare?: (data: string) => Promise<void>): Promise<LocalServer> {
  const folder = await scratchFolder('postgres');
  const [bin, port] = await Promise.all([findPostgres(folder), freePort()]);
  const options = { cwd: folder, env: { LC_ALL: 'C' }, ...(isRoot && { uid: NOBODY, gid: NOBODY }) };
  if (isRoot) await chown(folder, NOBODY, NOBODY);
  await run(join(bin, 'initdb'), ['-D', 'data', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-sync'], options);
  await prepare?.(join(folder, 'data'));
  if (prepare && isRoot) await run('chown', ['-R', `${NOBODY}:${NOBODY}`, join(folder, 'data')]);

  const server = await runProgram({
    address: `postgres://postgres@127.0.0.1:${port}/postgres`,
    folder,
    command: join(bin, 'postgres'),
    args: ['-D', 'data', '-h', '127.0.0.1', '-p', `${port}`, '-k', '', '-N', '200'],
    options,
    ready: /ready to accept connections/,
    stopSignal: 'SIGQUIT',
  });
  // After a crash, Postgres refuses to start until its old backend processes have exited.
  return { ...server, start: () => eventually(server.start) };
}
