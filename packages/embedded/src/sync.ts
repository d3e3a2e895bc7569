import { open, readdir } from 'node:fs/promises';
import { join } from 'node:path';

/** Flushes a file's contents, or a folder's list of entries, to the disk. */
export async function syncPath(path: string): Promise<void> {
  await using handle = await open(path);
  await handle.sync();
}

/** Flushes a folder and everything in it. The folder's own name is on disk only once its parent is synced too. */
export async function syncTree(folder: string): Promise<void> {
  const entries = await readdir(folder, { withFileTypes: true });
  for (const entry of entries) if (entry.isDirectory()) await syncTree(join(folder, entry.name));
  // Syncs that run together share the disk's flushes.
  await Promise.all(entries.filter((entry) => entry.isFile()).map(({ name }) => syncPath(join(folder, name))));
  await syncPath(folder);
}
