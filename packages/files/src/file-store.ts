import type { Readable } from 'node:stream';

/** Where export files are kept: a local folder or an S3 bucket. */
export interface FileStore {
  /** Resolves once the whole file is durable. `expectedBytes` is an estimate, by which S3's parts are sized. */
  write(name: string, content: Readable, expectedBytes: number): Promise<void>;
  /** Resolves with `null` if the file doesn't exist. */
  read(name: string): Promise<Readable | null>;
  /** Does nothing if the file doesn't exist. */
  remove(name: string): Promise<void>;
}
