// ClickHouse leaves some folders and index files unsynced, whatever its settings say. This file syncs them, so that
// the embedded store survives a power cut.
import { watch } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { describeError, getErrorCode, repeat } from '@annals/runtime';
import type { Warn } from './supervisor.ts';
import { syncPath } from './sync.ts';

const POLL_INTERVAL_MS = 1000;
/** A table's folder is `store/<prefix>/<uuid>`, and holds a folder for each part. */
const TABLE_DEPTH = 3;
/** `<partition>_<first block>_<last block>_<level>`. A merge raises the level above 0, and a mutation adds its number. */
const REWRITTEN_PART = /^[^_]+_\d+_\d+_([1-9]\d*|\d+_\d+)$/;

async function syncFolders(folder: string, depth: number): Promise<void> {
  for (const entry of depth > 0 ? await readdir(folder, { withFileTypes: true }) : [])
    if (entry.isDirectory()) await syncFolders(join(folder, entry.name), depth - 1);
  await syncPath(folder);
}

/**
 * A merge syncs every file of its new part except the files of a text index. If a power cut truncates those files,
 * ClickHouse detaches the whole part as broken. ClickHouse deletes the source parts a second or two after a merge, so
 * we can't wait for the kernel to write the files back. `MATERIALIZE INDEX` has the same fault. This function can be
 * removed once the embedded build has the fix, https://github.com/ClickHouse/ClickHouse/pull/111335.
 */
async function syncIndexes(part: string): Promise<void> {
  if (!REWRITTEN_PART.test(basename(part))) return;
  const indexes = (await readdir(part)).filter((name) => name.startsWith('skp_idx_'));
  await Promise.all(indexes.map((name) => syncPath(join(part, name))));
}

/** Returns a string that changes whenever a database or a table is created or altered. */
async function readSchemaStamp(folder: string): Promise<string> {
  const metadata = join(folder, 'metadata');
  const entries = await Promise.all((await readdir(metadata)).map((name) => stat(join(metadata, name))));
  return entries.map(({ mtimeMs }) => mtimeMs).join();
}

/** Finds each table's folder by following the link at `data/<database>/<table>`. */
async function listTableFolders(folder: string): Promise<string[]> {
  const tables: string[] = [];
  for (const database of await readdir(join(folder, 'data')))
    for (const table of await readdir(join(folder, 'data', database)))
      tables.push(await realpath(join(folder, 'data', database, table)));
  return tables;
}

/** Syncs the folders after each change of the schema, and the indexes of each merged part as soon as it appears. */
export async function keepFoldersSynced(folder: string, warn: Warn, signal: AbortSignal): Promise<void> {
  const watched = new Set<string>();
  let syncedSchema: string | undefined;

  function reportError(error: unknown): void {
    // There is no schema yet, or ClickHouse has just renamed or deleted something.
    if (getErrorCode(error) !== 'ENOENT') warn(`its files can't be synced (${describeError(error)})`);
  }

  async function watchMerges(table: string): Promise<void> {
    const syncPart = (name: string | null): Promise<void> => syncIndexes(join(table, name ?? '')).catch(reportError);
    watch(table, { signal }, (_event, name) => syncPart(name)).on('error', reportError);
    watched.add(table);
    // The previous process may have been killed after a merge, before it synced the new part.
    for (const name of await readdir(table)) await syncPart(name);
  }

  async function syncIfSchemaChanged(): Promise<void> {
    const schema = await readSchemaStamp(folder);
    if (schema === syncedSchema) return;
    // ClickHouse syncs the files that define a table, but not the folders that hold them.
    await syncFolders(folder, TABLE_DEPTH);
    for (const table of await listTableFolders(folder)) if (!watched.has(table)) await watchMerges(table);
    syncedSchema = schema;
  }

  await repeat(POLL_INTERVAL_MS, signal, () => syncIfSchemaChanged().catch(reportError));
  await syncIfSchemaChanged().catch(reportError);
}
