import { open, readdir } from 'node:fs/promises';
import { join } from 'node:path';

/** Flushes a file's bytes, or a folder's names, to the disk. */
export async function syncPath(path: string): Promise<void> {
  await using handle = await open(path);
  await handle.sync();
}

/** Flushes a folder and everything in it. The folder's own name is on disk only once its parent is synced too. */
export async function syncTree(folder: string): Promise<void> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await syncTree(join(folder, entry.name));
    else if (entry.isFile()) await syncPath(join(folder, entry.name));
  }
  await syncPath(folder);
}
