import type { Lease } from '@annals/runtime';
import { Pace } from './pace.ts';
import { SpillFile } from './spill-file.ts';

const CHUNK_BYTES = 64 * 1024;

/** Text or bytes that are sent one after the other. Joining them first would copy a large answer once more. */
export type Parts = readonly (string | Uint8Array)[];

export const byteLengthOf = (parts: Parts): number => parts.reduce((sum, part) => sum + Buffer.byteLength(part), 0);

export function joinParts(parts: Parts): Buffer<ArrayBuffer> {
  const joined = Buffer.allocUnsafeSlow(byteLengthOf(parts));
  let at = 0;
  for (const part of parts) {
    if (typeof part === 'string') joined.write(part, at);
    else joined.set(part, at);
    at += Buffer.byteLength(part);
  }
  return joined;
}

export interface SlowClientPolicy {
  /** Where bytes are moved to. */
  folder: string;
  /** Gives `null` if too much is on disk already. */
  leaseDisk(bytes: number): Lease | null;
  /** Closes the client's connection. */
  cutOff(): void;
}

/**
 * What a client has yet to take of an answer. When another request needs the memory, the bytes move to disk.
 * If they can't, and the client is slow, it is cut off.
 */
export class UnsentBytes implements AsyncDisposable {
  readonly #memoryLease: Lease;
  readonly #policy: SlowClientPolicy;
  readonly #pace = new Pace(() => this.#makeRoomIfWanted());
  readonly #onDisk = new AsyncDisposableStack();
  #inMemory: Buffer<ArrayBuffer>;
  #file: SpillFile | undefined;
  #spilling: Promise<void> | undefined;
  #cannotSpill = false;

  /** It takes over the lease. */
  constructor(parts: Parts, memoryLease: Lease, policy: SlowClientPolicy) {
    this.#inMemory = joinParts(parts);
    this.#memoryLease = memoryLease;
    this.#policy = policy;
  }

  /** The next bytes, which are none at the end. */
  async read(): Promise<Buffer> {
    while (this.#spilling && !this.#file && !this.#cannotSpill) await this.#spilling;
    if (this.#file) return this.#file.read(CHUNK_BYTES);
    // This copies, because the socket may still hold the chunk after the whole has been freed.
    const chunk = Buffer.from(this.#inMemory.subarray(0, CHUNK_BYTES));
    this.#inMemory = this.#inMemory.subarray(chunk.length);
    this.#pace.moved(chunk.length);
    return chunk;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#pace[Symbol.dispose]();
    await this.#spilling;
    this.#freeMemory();
    await this.#onDisk.disposeAsync();
  }

  #makeRoomIfWanted(): void {
    if (!this.#memoryLease.isWanted()) return;
    this.#spilling ??= this.#spill();
    if (this.#cannotSpill && this.#pace.isSlow) this.#policy.cutOff();
  }

  async #spill(): Promise<void> {
    const diskLease = this.#policy.leaseDisk(this.#inMemory.length);
    this.#file = diskLease
      ? await SpillFile.write(this.#policy.folder, this.#inMemory).catch(() => undefined)
      : undefined;
    if (!this.#file) {
      diskLease?.[Symbol.dispose]();
      this.#cannotSpill = true;
      return;
    }
    this.#onDisk.use(diskLease);
    this.#onDisk.use(this.#file);
    this.#freeMemory();
  }

  #freeMemory(): void {
    this.#pace[Symbol.dispose]();
    // Detaching frees the bytes now. The collector would leave them until long after the lease has gone to another.
    this.#inMemory.buffer.transfer(0);
    this.#inMemory = Buffer.from(new ArrayBuffer(0));
    this.#memoryLease[Symbol.dispose]();
  }
}
