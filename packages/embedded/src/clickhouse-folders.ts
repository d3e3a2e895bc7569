// ClickHouse syncs the files that define a table, but not the folders that hold them. On ext4 and XFS the next insert's
// sync commits those folders too, but POSIX doesn't promise that.
import { readdir, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { repeat } from '@annals/runtime';
import { syncPath } from './sync.ts';

const LOOK_EVERY_MS = 1000;
/** A table's folder is `store/<prefix>/<uuid>`. Below it are parts, which ClickHouse syncs itself. */
const TABLE_DEPTH = 3;

async function syncFolders(folder: string, depth: number): Promise<void> {
  for (const entry of depth > 0 ? await readdir(folder, { withFileTypes: true }) : [])
    if (entry.isDirectory()) await syncFolders(join(folder, entry.name), depth - 1);
  await syncPath(folder);
}

/** Text that changes whenever a database or a table is created or altered. */
async function schemaStamp(folder: string): Promise<string> {
  const metadata = join(folder, 'metadata');
  const entries = await Promise.all((await readdir(metadata)).map((name) => stat(join(metadata, name))));
  return entries.map(({ mtimeMs }) => mtimeMs).join();
}

/** Syncs ClickHouse's folders after each change of its schema, and looks a last time when the signal aborts. */
export async function keepFoldersSynced(folder: string, signal: AbortSignal): Promise<void> {
  let synced: string | undefined;
  async function syncIfChanged(): Promise<void> {
    try {
      const stamp = await schemaStamp(folder);
      if (stamp === synced) return;
      await syncFolders(folder, TABLE_DEPTH);
      await syncPath(dirname(folder));
      synced = stamp;
    } catch {
      // There is no schema yet, or ClickHouse has just renamed something. The next look tries again.
    }
  }
  await repeat(LOOK_EVERY_MS, signal, syncIfChanged);
  await syncIfChanged();
}
