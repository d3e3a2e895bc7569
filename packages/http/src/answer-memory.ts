import { Readable } from 'node:stream';
import type { FairBudget, Lease } from '@annals/runtime';
import type { FastifyReply } from 'fastify';
import { type MemoryBudget, SMALL_BYTES, UNBUDGETED_BYTES } from './memory-budget.ts';
import { byteLengthOf, joinParts, type Parts, UnsentBytes } from './unsent-bytes.ts';

/** The name under which a server keeps its `AnswerBudgets`. */
export const ANSWER_BUDGETS = 'answerBudgets';

/** The size of a full page. */
const LARGE_BYTES = 16 * 2 ** 20;
/** A client that takes nothing for this long has gone, and would otherwise hold its answer for ever. */
const STALLED_MS = 300_000;

export interface AnswerBudgets {
  memory: MemoryBudget;
  /** For answers that wait for slow clients, in `folder`. */
  disk: FairBudget;
  folder: string;
}

/** Thrown by `claim`. Whoever catches it lets go of all that others need, waits in `reserve`, and begins again. */
export class MemoryNeeded extends Error {
  readonly bytes: number;

  constructor(bytes: number) {
    super('There is no memory for this answer yet');
    this.bytes = bytes;
  }
}

/** An answer's size is a guess until it is made, so it reserves the most that an answer of its class takes. */
const roundUp = (bytes: number): number =>
  bytes <= UNBUDGETED_BYTES ? 0 : bytes <= SMALL_BYTES ? SMALL_BYTES : LARGE_BYTES;

/** The memory of one request's answer, from before it is made until its client has taken it. */
export class AnswerMemory {
  readonly #budgets: AnswerBudgets;
  readonly #party: string;
  readonly #reply: FastifyReply;
  readonly #signal: AbortSignal;
  #reserved: { lease: Lease; bytes: number } | undefined;
  #unsent: UnsentBytes | undefined;

  /** The signal aborts if the caller leaves. */
  constructor(reply: FastifyReply, party: string, signal: AbortSignal) {
    this.#budgets = reply.server.getDecorator<AnswerBudgets>(ANSWER_BUDGETS);
    this.#party = party;
    this.#reply = reply;
    this.#signal = signal;
    const end = (): void => {
      this.release();
      this.#dropUnsent().catch(() => {});
    };
    reply.raw.once('finish', end);
    signal.addEventListener('abort', end);
  }

  /** Reserves memory for an answer of about this size without waiting, or throws `MemoryNeeded`. */
  claim(expectedBytes: number): void {
    const bytes = roundUp(expectedBytes);
    if (bytes <= (this.#reserved?.bytes ?? 0)) return;
    const lease = this.#budgets.memory.tryTake(this.#party, bytes);
    if (!lease) throw new MemoryNeeded(bytes);
    this.#keep(lease, bytes);
  }

  /** Waits for the memory for an answer of about this size. */
  async reserve(expectedBytes: number): Promise<void> {
    const bytes = roundUp(expectedBytes);
    if (bytes <= (this.#reserved?.bytes ?? 0)) return;
    this.release();
    this.#keep(await this.#budgets.memory.take(this.#party, bytes, this.#signal), bytes);
  }

  /** Gives back what is reserved for an answer that hasn't been made. */
  release(): void {
    this.#reserved?.lease[Symbol.dispose]();
    this.#reserved = undefined;
  }

  /** What to send for these parts. */
  body(parts: Parts): Buffer | Readable {
    const bytes = byteLengthOf(parts);
    if (bytes <= UNBUDGETED_BYTES) return joinParts(parts);
    this.#reply.header('content-length', bytes);
    return this.bodyInPieces(parts, async () => null);
  }

  /**
   * What to send for an answer that is too large to hold. `next` is called when the client has taken the piece before,
   * and gives `null` after the last. If it fails, the connection is closed, so the answer can't pass for a whole one.
   */
  bodyInPieces(first: Parts, next: () => Promise<Parts | null>): Readable {
    this.#hold(first);
    return Readable.from(this.#chunks(next), { objectMode: false });
  }

  #keep(lease: Lease, bytes: number): void {
    this.release();
    this.#reserved = { lease, bytes };
    if (this.#signal.aborted) this.release();
    this.#signal.throwIfAborted();
  }

  #hold(parts: Parts): void {
    if (this.#signal.aborted) return;
    const { memory, disk, folder } = this.#budgets;
    const lease = memory.overdraw(this.#party, byteLengthOf(parts));
    this.release();
    this.#unsent = new UnsentBytes(parts, lease, {
      folder,
      leaseDisk: (bytes) => disk.tryTake(this.#party, bytes),
      cutOff: () => this.#reply.raw.destroy(),
    });
  }

  async #holdNext(next: () => Promise<Parts | null>): Promise<void> {
    await this.#dropUnsent();
    const parts = await next();
    if (parts) this.#hold(parts);
  }

  async #dropUnsent(): Promise<void> {
    const unsent = this.#unsent;
    this.#unsent = undefined;
    await unsent?.[Symbol.asyncDispose]();
  }

  async *#chunks(next: () => Promise<Parts | null>): AsyncGenerator<Buffer> {
    while (this.#unsent) {
      const chunk = await this.#unsent.read();
      if (chunk.length > 0) {
        using _stalled = setTimeout(() => this.#reply.raw.destroy(), STALLED_MS).unref();
        yield chunk;
      } else {
        await this.#holdNext(next);
      }
    }
    this.#signal.throwIfAborted();
  }
}
