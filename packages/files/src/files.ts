import { createWriteStream } from 'node:fs';
import { mkdir, open, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { getErrorCode, type Settings, syncFolder } from '@annals/runtime';

/** Where export files are kept. */
export interface Files {
  /** Resolves once the whole file is durable. `expectedBytes` is a guess. */
  write(name: string, content: Readable, expectedBytes: number): Promise<void>;
  /** `null` if it isn't there. */
  read(name: string): Promise<Readable | null>;
  remove(name: string): Promise<void>;
}

function folderFiles(folder: string): Files {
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

export async function openFiles(settings: Settings): Promise<Files> {
  const { ANNALS_EXPORT_URL: url, ANNALS_DATA_DIR: data } = settings;
  return url ? (await import('./s3-files.ts')).s3Files(url, settings) : folderFiles(resolve(data, 'exports'));
}
