import { open } from 'node:fs/promises';

/** A new or renamed file survives a power cut only once its folder is synced. */
export async function syncFolder(folder: string): Promise<void> {
  await using handle = await open(folder);
  await handle.sync();
}
