import { createWriteStream } from 'node:fs';
import { mkdir, open, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { getErrorCode, type Settings, syncFolder } from '@annals/runtime';
import type { FileStore } from './file-store.ts';

function createFolderFileStore(folder: string): FileStore {
  return {
    async write(name, content) {
      if (await mkdir(folder, { recursive: true, mode: 0o700 })) await syncFolder(dirname(folder));
      await pipeline(content, createWriteStream(join(folder, name), { mode: 0o600, flush: true }));
      await syncFolder(folder);
    },
    read: (name) =>
      open(join(folder, name)).then(
        (file) => file.createReadStream(),
        (error: unknown) => (getErrorCode(error) === 'ENOENT' ? null : Promise.reject(error)),
      ),
    remove: (name) => rm(join(folder, name), { force: true }),
  };
}

/** Opens the bucket that ANNALS_EXPORT_URL names, or else a folder in the data folder. Only a bucket loads the S3 client. */
export async function openFileStore(settings: Settings): Promise<FileStore> {
  const { ANNALS_EXPORT_URL: url, ANNALS_DATA_DIR: dataFolder } = settings;
  return url
    ? (await import('./s3-file-store.ts')).openS3FileStore(url, settings)
    : createFolderFileStore(resolve(dataFolder, 'exports'));
}
