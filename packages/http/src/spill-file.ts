import { createCipheriv, createDecipheriv, type Decipheriv, randomBytes, randomUUID } from 'node:crypto';
import { type FileHandle, mkdir, open, rm } from 'node:fs/promises';
import { join } from 'node:path';

const CIPHER = 'aes-256-ctr';
const WRITE_BYTES = 1024 * 1024;

/**
 * Bytes that wait on disk, to be read once and in order. The file has no name, so even a crash leaves none behind.
 * It is encrypted with a key that is only in memory, since an erasure couldn't reach its freed blocks.
 */
export class SpillFile implements AsyncDisposable {
  readonly #file: FileHandle;
  readonly #decipher: Decipheriv;
  #position = 0;

  static async write(folder: string, bytes: Uint8Array): Promise<SpillFile> {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const path = join(folder, `answer-${randomUUID()}`);
    await using onFailure = new AsyncDisposableStack();
    const file = onFailure.use(await open(path, 'wx+', 0o600));
    await rm(path);
    const [key, counter] = [randomBytes(32), randomBytes(16)];
    const cipher = createCipheriv(CIPHER, key, counter);
    for (let at = 0; at < bytes.length; at += WRITE_BYTES) {
      await file.writeFile(cipher.update(bytes.subarray(at, at + WRITE_BYTES)));
    }
    onFailure.move();
    return new SpillFile(file, createDecipheriv(CIPHER, key, counter));
  }

  private constructor(file: FileHandle, decipher: Decipheriv) {
    this.#file = file;
    this.#decipher = decipher;
  }

  /** The next bytes, which are none at the end. */
  async read(mostBytes: number): Promise<Buffer> {
    const { buffer, bytesRead } = await this.#file.read(Buffer.allocUnsafe(mostBytes), 0, mostBytes, this.#position);
    this.#position += bytesRead;
    return this.#decipher.update(buffer.subarray(0, bytesRead));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#file.close();
  }
}
