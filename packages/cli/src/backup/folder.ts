// A backup is a folder: a compressed file for each table, and a manifest that is written last.
import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline as pipeWithCallback, type Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createZstdCompress, createZstdDecompress } from 'node:zlib';
import { parseIfJson } from '@annals/record';
import { describeError, getErrorCode, Outage, StartError } from '@annals/runtime';
import { z } from 'zod';
import { syncParentFolder } from '../data-folder.ts';

const MANIFEST_FILE = 'backup.json';
export const BACKUP_FORMAT = 1;

const EXTENSIONS = { postgres: 'ndjson', clickhouse: 'native' } as const;

export type StoreName = keyof typeof EXTENSIONS;

/** `version` is the store's schema version. `tables` maps each table's name to the SHA-256 of its file. */
const storeSchema = z.object({ version: z.int().positive(), tables: z.record(z.string().regex(/^\w+$/), z.string()) });
const manifestSchema = z.object({
  format: z.literal(BACKUP_FORMAT),
  beganAt: z.iso.datetime(),
  origin: z.string(),
  /** The public half of the ledger key that a restore needs. */
  publicKey: z.string(),
  /**
   * `restore --move` uses `logId` and `entries` to tell that a store is unchanged since the backup, and then keeps that
   * store. A backup from format version 1 of Annals has neither field.
   */
  logId: z.string().optional(),
  entries: z.int().optional(),
  postgres: storeSchema,
  clickhouse: storeSchema,
});

export type BackupManifest = z.infer<typeof manifestSchema>;

export class BackupFolder {
  readonly path: string;

  constructor(path: string) {
    this.path = path;
  }

  /** Creates the folder with access for its owner only, because it will hold the whole log. */
  async create(): Promise<void> {
    const names = await mkdir(this.path, { recursive: true, mode: 0o700 })
      .then(() => readdir(this.path))
      .catch(this.#throwWriteError);
    if (names.length > 0) throw new StartError(`${this.path} is not empty. Name a new folder`);
  }

  /** Writes a table's compressed file, and returns the file's SHA-256. */
  async save(store: StoreName, table: string, content: AsyncIterable<string | Uint8Array>): Promise<string> {
    const file = this.#getTablePath(store, table);
    const out = createWriteStream(file, { mode: 0o600, flush: true });
    await pipeline(content, createZstdCompress(), out).catch(this.#throwWriteError);
    return hashFile(file);
  }

  /** Call this last. A folder with no manifest is an unfinished backup, which a restore refuses. */
  async writeManifest(manifest: BackupManifest): Promise<void> {
    const file = join(this.path, MANIFEST_FILE);
    await writeFile(file, `${JSON.stringify(manifest, null, 2)}\n`, { mode: 0o600, flush: true }).catch(
      this.#throwWriteError,
    );
    await syncParentFolder(file);
  }

  async readManifest(): Promise<BackupManifest> {
    const file = join(this.path, MANIFEST_FILE);
    const bytes = await readFile(file).catch((error: unknown) => {
      throw new StartError(
        `${file} can't be read (${describeError(error)}). Check that the folder holds a complete backup`,
      );
    });
    const parsed = parseIfJson(bytes, MANIFEST_FILE);
    if (z.object({ format: z.number().gt(BACKUP_FORMAT) }).safeParse(parsed).success)
      throw new StartError(`${this.path} is a backup in a newer format than this Annals knows. Upgrade Annals`);
    const { data } = manifestSchema.safeParse(parsed);
    if (!data) throw new StartError(`${file} is not the manifest of a backup`);
    return data;
  }

  /** Throws if a file of the backup is missing or has changed. */
  async check(manifest: BackupManifest): Promise<void> {
    for (const store of ['postgres', 'clickhouse'] as const) {
      for (const [table, sha256] of Object.entries(manifest[store].tables)) {
        const file = this.#getTablePath(store, table);
        const digest = await hashFile(file).catch((error: unknown) => {
          throw new StartError(`${file} can't be read (${describeError(error)})`);
        });
        if (digest !== sha256) throw new StartError(`${file} has changed since the backup was made`);
      }
    }
  }

  open(store: StoreName, table: string): Readable {
    // The callback can ignore an error, because the returned stream emits the error too.
    return pipeWithCallback(createReadStream(this.#getTablePath(store, table)), createZstdDecompress(), () => {});
  }

  #getTablePath(store: StoreName, table: string): string {
    return join(this.path, `${store}.${table}.${EXTENSIONS[store]}.zst`);
  }

  /** Turns a file system error into a message for the user. Any other error, such as a store's, is rethrown unchanged. */
  readonly #throwWriteError = (error: unknown): never => {
    if (!(error instanceof Error && 'path' in error) && getErrorCode(error) !== 'ENOSPC') throw error;
    throw new (getErrorCode(error) === 'ENOSPC' ? Outage : StartError)(
      `${this.path} can't be written (${describeError(error)})`,
    );
  };
}

async function hashFile(file: string): Promise<string> {
  const digest = createHash('sha256');
  await pipeline(createReadStream(file), digest);
  return digest.digest('hex');
}
