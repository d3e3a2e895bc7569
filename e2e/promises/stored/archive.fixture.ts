// A format version's archive holds `data`, a data folder, and `kept`, what its users had saved elsewhere.
import assert from 'node:assert/strict';
import { readFile, writeFile } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import { ROOT, run } from '@annals/testkit';

export const archiveOf = (version) => join(import.meta.dirname, `format-${version}.tar.zst`);

/** What `/v1/events/{id}` answered for each row, one a line. */
export const rowsFileOf = (version) => join(import.meta.dirname, `format-${version}.ndjson`);

/** The ledger's keys are those in the folder, and everything is kept for as long as Annals allows. */
export const settingsFor = (root) => ({
  ANNALS_DATA_DIR: join(root, 'data'),
  ANNALS_LEDGER_KEY: '',
  ANNALS_RETENTION_MONTHS: '600',
  ANNALS_EXPORT_HOURS: '87600',
  ANNALS_ERASURE_ENABLED: 'true',
});

/** It needs GNU tar. */
export async function pack(root, version) {
  const nameless = ['--owner=0', '--group=0', '--numeric-owner', '--sort=name'];
  const options = { cwd: root, encoding: 'buffer', maxBuffer: 2 ** 30 };
  const { stdout: tar } = await run('tar', ['--create', '--file=-', ...nameless, '.'], options);
  for (const path of [root, ROOT, `${homedir()}/`, join(tmpdir(), 'annals-')])
    assert.ok(!tar.includes(path), `The archive names ${path}`);
  // Postgres' three databases are nearly the same, which only a long window sees.
  const params = { [constants.ZSTD_c_compressionLevel]: 19, [constants.ZSTD_c_windowLog]: 26 };
  await writeFile(archiveOf(version), zstdCompressSync(tar, { params }));
}

export async function unpack(version, root) {
  const running = run('tar', ['-xf', '-'], { cwd: root });
  running.child.stdin.end(zstdDecompressSync(await readFile(archiveOf(version))));
  await running;
}
