// A backup is a folder: a compressed file for each table, and a manifest that is written last.
import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline as chain, type Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createZstdCompress, createZstdDecompress } from 'node:zlib';
import { parseIfJson } from '@annals/record';
import { describeError, getErrorCode, Outage, StartError } from '@annals/runtime';
import { z } from 'zod';
import { syncFolderOf } from '../data-folder.ts';

const MANIFEST = 'backup.json';
export const FORMAT = 1;

const EXTENSIONS = { postgres: 'ndjson', clickhouse: 'native' } as const;

export type StoreName = keyof typeof EXTENSIONS;

/** `tables` has the SHA-256 of each one's file. */
const storeSchema = z.object({ version: z.int().positive(), tables: z.record(z.string().regex(/^\w+$/), z.string()) });
const manifestSchema = z.object({
  format: z.literal(FORMAT),
  beganAt: z.iso.datetime(),
  origin: z.string(),
  /** Of the key that a restore needs. */
  publicKey: z.string(),
  /** With these, a move can tell that a store still is as it was backed up, and keep it. Format 1 has neither. */
  logId: z.string().optional(),
  entries: z.int().optional(),
  postgres: storeSchema,
  clickhouse: storeSchema,
});

export type Manifest = z.infer<typeof manifestSchema>;

export class BackupFolder {
  readonly path: string;

  constructor(path: string) {
    this.path = path;
  }

  /** For its owner alone, since it holds the whole log. */
  async create(): Promise<void> {
    const names = await mkdir(this.path, { recursive: true, mode: 0o700 })
      .then(() => readdir(this.path))
      .catch(this.#unwritable);
    if (names.length > 0) throw new StartError(`${this.path} is not empty. Name a new folder`);
  }

  /** Returns the file's SHA-256. */
  async save(store: StoreName, table: string, content: AsyncIterable<string | Uint8Array>): Promise<string> {
    const file = this.#fileOf(store, table);
    const out = createWriteStream(file, { mode: 0o600, flush: true });
    await pipeline(content, createZstdCompress(), out).catch(this.#unwritable);
    return digestOf(file);
  }

  async seal(manifest: Manifest): Promise<void> {
    const file = join(this.path, MANIFEST);
    await writeFile(file, `${JSON.stringify(manifest, null, 2)}\n`, { mode: 0o600, flush: true }).catch(
      this.#unwritable,
    );
    await syncFolderOf(file);
  }

  async manifest(): Promise<Manifest> {
    const file = join(this.path, MANIFEST);
    const bytes = await readFile(file).catch((error: unknown) => {
      throw new StartError(`${file} can't be read (${describeError(error)}). Is that a backup that came to its end?`);
    });
    const stated = parseIfJson(bytes, MANIFEST);
    if (z.object({ format: z.number().gt(FORMAT) }).safeParse(stated).success)
      throw new StartError(`${this.path} is a backup in a newer format than this Annals knows. Upgrade Annals`);
    const { data } = manifestSchema.safeParse(stated);
    if (!data) throw new StartError(`${file} is not the manifest of a backup`);
    return data;
  }

  /** Refuses a backup of which a file is missing or has changed. */
  async check(manifest: Manifest): Promise<void> {
    for (const store of ['postgres', 'clickhouse'] as const) {
      for (const [table, sha256] of Object.entries(manifest[store].tables)) {
        const file = this.#fileOf(store, table);
        const digest = await digestOf(file).catch((error: unknown) => {
          throw new StartError(`${file} can't be read (${describeError(error)})`);
        });
        if (digest !== sha256) throw new StartError(`${file} has changed since the backup was made`);
      }
    }
  }

  open(store: StoreName, table: string): Readable {
    // An error shows in the stream that is returned.
    return chain(createReadStream(this.#fileOf(store, table)), createZstdDecompress(), () => {});
  }

  #fileOf(store: StoreName, table: string): string {
    return join(this.path, `${store}.${table}.${EXTENSIONS[store]}.zst`);
  }

  /** What a store threw while it was being saved goes on as it is. */
  readonly #unwritable = (error: unknown): never => {
    if (!(error instanceof Error && 'path' in error) && getErrorCode(error) !== 'ENOSPC') throw error;
    throw new (getErrorCode(error) === 'ENOSPC' ? Outage : StartError)(
      `${this.path} can't be written (${describeError(error)})`,
    );
  };
}

async function digestOf(file: string): Promise<string> {
  const digest = createHash('sha256');
  await pipeline(createReadStream(file), digest);
  return digest.digest('hex');
}
