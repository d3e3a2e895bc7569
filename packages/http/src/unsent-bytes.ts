import type { BudgetLease } from '@annals/runtime';
import { SpillFile } from './spill-file.ts';
import { ThroughputMonitor } from './throughput-monitor.ts';

const CHUNK_BYTES = 64 * 1024;

/** The consecutive parts of a response body. Handlers pass parts, since joining them first would copy the body once more. */
export type BodyParts = readonly (string | Uint8Array)[];

export const countBytes = (parts: BodyParts): number => parts.reduce((sum, part) => sum + Buffer.byteLength(part), 0);

export function joinParts(parts: BodyParts): Buffer<ArrayBuffer> {
  const joined = Buffer.allocUnsafeSlow(countBytes(parts));
  let offset = 0;
  for (const part of parts) {
    if (typeof part === 'string') joined.write(part, offset);
    else joined.set(part, offset);
    offset += Buffer.byteLength(part);
  }
  return joined;
}

export interface SlowClientPolicy {
  /** The folder for spill files. */
  folder: string;
  /** Returns `null` if the disk budget has no room. */
  leaseDisk(bytes: number): BudgetLease | null;
  /** Closes the client's connection. */
  disconnect(): void;
}

/**
 * Holds the part of a response that the client hasn't read yet. When another request needs the memory, the bytes are
 * spilled to disk. If they can't be spilled and the client is slow, the client is disconnected.
 */
export class UnsentBytes implements AsyncDisposable {
  readonly #memoryLease: BudgetLease;
  readonly #policy: SlowClientPolicy;
  readonly #throughput = new ThroughputMonitor(() => this.#makeRoomIfWanted());
  readonly #onDisk = new AsyncDisposableStack();
  #inMemory: Buffer<ArrayBuffer>;
  #file: SpillFile | undefined;
  #spilling: Promise<void> | undefined;
  #cannotSpill = false;

  /** The new object owns `memoryLease`, and releases it. */
  constructor(parts: BodyParts, memoryLease: BudgetLease, policy: SlowClientPolicy) {
    this.#inMemory = joinParts(parts);
    this.#memoryLease = memoryLease;
    this.#policy = policy;
  }

  /** Returns the next bytes, or an empty buffer at the end. */
  async read(): Promise<Buffer> {
    while (this.#spilling && !this.#file && !this.#cannotSpill) await this.#spilling;
    if (this.#file) return this.#file.read(CHUNK_BYTES);
    // The chunk is a copy, because the socket may still hold it after the whole buffer has been freed.
    const chunk = Buffer.from(this.#inMemory.subarray(0, CHUNK_BYTES));
    this.#inMemory = this.#inMemory.subarray(chunk.length);
    this.#throughput.addBytes(chunk.length);
    return chunk;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#throughput[Symbol.dispose]();
    await this.#spilling;
    this.#freeMemory();
    await this.#onDisk.disposeAsync();
  }

  #makeRoomIfWanted(): void {
    if (!this.#memoryLease.isWanted()) return;
    this.#spilling ??= this.#spill();
    if (this.#cannotSpill && this.#throughput.isSlow) this.#policy.disconnect();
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
    this.#throughput[Symbol.dispose]();
    // Detaching frees the memory at once. The garbage collector would do so long after another request has taken the lease.
    this.#inMemory.buffer.transfer(0);
    this.#inMemory = Buffer.from(new ArrayBuffer(0));
    this.#memoryLease[Symbol.dispose]();
  }
}
