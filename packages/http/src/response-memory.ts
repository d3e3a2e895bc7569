import { Readable } from 'node:stream';
import type { BudgetLease, FairBudget } from '@annals/runtime';
import type { FastifyReply } from 'fastify';
import { type MemoryBudget, SMALL_BYTES, UNBUDGETED_BYTES } from './memory-budget.ts';
import { type BodyParts, countBytes, joinParts, UnsentBytes } from './unsent-bytes.ts';

/** The name of the Fastify decorator that holds a server's `ResponseBudgets`. */
export const RESPONSE_BUDGETS = 'responseBudgets';

/** What a large response reserves, which is the size of a full page of events. */
const LARGE_BYTES = 16 * 2 ** 20;
/** A client that reads nothing for this long is disconnected, or it would hold its response's memory or disk for ever. */
const STALL_TIMEOUT_MS = 300_000;

export interface ResponseBudgets {
  memory: MemoryBudget;
  /** Limits the bytes that are spilled to `folder` while they wait for slow clients. */
  disk: FairBudget;
  folder: string;
}

/**
 * Thrown by `reserveOrThrow`. The code that catches this error should release whatever other requests need, such as its
 * query slot, wait in `reserve`, and then start its work again.
 */
export class MemoryNeeded extends Error {
  readonly bytes: number;

  constructor(bytes: number) {
    super('There is no memory for this response yet');
    this.bytes = bytes;
  }
}

/** A response's size is only an estimate until it is built, so we reserve the upper limit of its size class. */
const roundUp = (bytes: number): number =>
  bytes <= UNBUDGETED_BYTES ? 0 : bytes <= SMALL_BYTES ? SMALL_BYTES : LARGE_BYTES;

/** Accounts for the memory of one response, from before the response is built until the client has read all of it. */
export class ResponseMemory {
  readonly #budgets: ResponseBudgets;
  readonly #party: string;
  readonly #reply: FastifyReply;
  readonly #signal: AbortSignal;
  #reserved: { lease: BudgetLease; bytes: number } | undefined;
  #unsent: UnsentBytes | undefined;

  /** `signal` aborts if the client disconnects. */
  constructor(reply: FastifyReply, party: string, signal: AbortSignal) {
    this.#budgets = reply.server.getDecorator<ResponseBudgets>(RESPONSE_BUDGETS);
    this.#party = party;
    this.#reply = reply;
    this.#signal = signal;
    const cleanUp = (): void => {
      this.release();
      this.#dropUnsent().catch(() => {});
    };
    reply.raw.once('finish', cleanUp);
    signal.addEventListener('abort', cleanUp);
  }

  /** Reserves memory for a response of about this size without waiting, or throws `MemoryNeeded`. */
  reserveOrThrow(expectedBytes: number): void {
    const bytes = roundUp(expectedBytes);
    if (bytes <= (this.#reserved?.bytes ?? 0)) return;
    const lease = this.#budgets.memory.tryTake(this.#party, bytes);
    if (!lease) throw new MemoryNeeded(bytes);
    this.#setReservation(lease, bytes);
  }

  /** Reserves memory for a response of about this size, and waits if the budget has no room. */
  async reserve(expectedBytes: number): Promise<void> {
    const bytes = roundUp(expectedBytes);
    if (bytes <= (this.#reserved?.bytes ?? 0)) return;
    this.release();
    this.#setReservation(await this.#budgets.memory.take(this.#party, bytes, this.#signal), bytes);
  }

  /** Releases the reservation. The bytes of a body that is already being sent have a lease of their own. */
  release(): void {
    this.#reserved?.lease[Symbol.dispose]();
    this.#reserved = undefined;
  }

  /** Returns the payload for `reply.send`. A large payload is a stream that counts against the budget until it is sent. */
  body(parts: BodyParts): Buffer | Readable {
    const bytes = countBytes(parts);
    if (bytes <= UNBUDGETED_BYTES) return joinParts(parts);
    this.#reply.header('content-length', bytes);
    return this.bodyInPieces(parts, async () => null);
  }

  /**
   * Returns the payload for a response that is too large to hold in memory at once. `next` is called each time that the
   * client has read a piece, and returns `null` when no piece is left. If `next` fails, the connection is closed, so that
   * the client can't mistake a truncated response for a complete one.
   */
  bodyInPieces(first: BodyParts, next: () => Promise<BodyParts | null>): Readable {
    this.#bufferPiece(first);
    return Readable.from(this.#chunks(next), { objectMode: false });
  }

  #setReservation(lease: BudgetLease, bytes: number): void {
    this.release();
    this.#reserved = { lease, bytes };
    if (this.#signal.aborted) this.release();
    this.#signal.throwIfAborted();
  }

  #bufferPiece(parts: BodyParts): void {
    if (this.#signal.aborted) return;
    const { memory, disk, folder } = this.#budgets;
    const lease = memory.overdraw(this.#party, countBytes(parts));
    this.release();
    this.#unsent = new UnsentBytes(parts, lease, {
      folder,
      leaseDisk: (bytes) => disk.tryTake(this.#party, bytes),
      disconnect: () => this.#reply.raw.destroy(),
    });
  }

  async #bufferNextPiece(next: () => Promise<BodyParts | null>): Promise<void> {
    await this.#dropUnsent();
    const parts = await next();
    if (parts) this.#bufferPiece(parts);
  }

  async #dropUnsent(): Promise<void> {
    const unsent = this.#unsent;
    this.#unsent = undefined;
    await unsent?.[Symbol.asyncDispose]();
  }

  async *#chunks(next: () => Promise<BodyParts | null>): AsyncGenerator<Buffer> {
    while (this.#unsent) {
      const chunk = await this.#unsent.read();
      if (chunk.length > 0) {
        using _stallTimer = setTimeout(() => this.#reply.raw.destroy(), STALL_TIMEOUT_MS).unref();
        yield chunk;
      } else {
        await this.#bufferNextPiece(next);
      }
    }
    this.#signal.throwIfAborted();
  }
}
