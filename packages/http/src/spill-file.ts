import { createCipheriv, createDecipheriv, type Decipheriv, randomBytes, randomUUID } from 'node:crypto';
import { type FileHandle, mkdir, open, rm } from 'node:fs/promises';
import { join } from 'node:path';

const CIPHER = 'aes-256-ctr';
const WRITE_CHUNK_BYTES = 1024 * 1024;

/**
 * A temporary file that is read once, in order. The file is unlinked as soon as it is open, so even a crash leaves nothing
 * behind. Its contents are encrypted with a key that exists only in memory, because an erasure can't reach freed blocks.
 */
export class SpillFile implements AsyncDisposable {
  readonly #file: FileHandle;
  readonly #decipher: Decipheriv;
  #position = 0;

  static async write(folder: string, bytes: Uint8Array): Promise<SpillFile> {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const path = join(folder, `response-${randomUUID()}`);
    await using onFailure = new AsyncDisposableStack();
    const file = onFailure.use(await open(path, 'wx+', 0o600));
    await rm(path);
    const [key, counter] = [randomBytes(32), randomBytes(16)];
    const cipher = createCipheriv(CIPHER, key, counter);
    for (let offset = 0; offset < bytes.length; offset += WRITE_CHUNK_BYTES) {
      await file.writeFile(cipher.update(bytes.subarray(offset, offset + WRITE_CHUNK_BYTES)));
    }
    onFailure.move();
    return new SpillFile(file, createDecipheriv(CIPHER, key, counter));
  }

  private constructor(file: FileHandle, decipher: Decipheriv) {
    this.#file = file;
    this.#decipher = decipher;
  }

  /** Returns the next bytes, or an empty buffer at the end of the file. */
  async read(maxBytes: number): Promise<Buffer> {
    const { buffer, bytesRead } = await this.#file.read(Buffer.allocUnsafe(maxBytes), 0, maxBytes, this.#position);
    this.#position += bytesRead;
    return this.#decipher.update(buffer.subarray(0, bytesRead));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#file.close();
  }
}
