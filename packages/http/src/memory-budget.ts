import { type BudgetSize, FairBudget, type Lease } from '@annals/runtime';
import { Problem } from './problem.ts';

const MIB = 2 ** 20;

/** A body of up to this size needs no lease, and so never waits. An open connection can buffer as much anyway. */
export const UNBUDGETED_BYTES = 128 * 1024;
/** Bodies of up to this size have a budget of their own, so that they never wait behind larger ones. */
export const SMALL_BYTES = 2 * MIB;

export interface MemoryLimits {
  small: BudgetSize;
  large: BudgetSize;
  /** How long a request may wait for a lease before it gets a 503. */
  waitMs: number;
}

/** One party's largest posts leave room for another party's. The wait is shorter than an ingestor waits for storage. */
export const REQUEST_MEMORY: MemoryLimits = {
  small: { total: 16 * MIB, perParty: 8 * MIB },
  large: { total: 80 * MIB, perParty: 48 * MIB },
  waitMs: 30_000,
};

/**
 * These are lower than the limits for requests, because making an answer takes several times its size. The wait is long,
 * as for a read's turn: slow clients give their memory up, so the queue always moves.
 */
export const ANSWER_MEMORY: MemoryLimits = {
  small: { total: 32 * MIB, perParty: 16 * MIB },
  large: { total: 48 * MIB, perParty: 32 * MIB },
  waitMs: 300_000,
};

/** The memory that a process lets HTTP bodies take in one direction. */
export class MemoryBudget {
  readonly #small: FairBudget;
  readonly #large: FairBudget;
  readonly #waitMs: number;

  constructor({ small, large, waitMs }: MemoryLimits) {
    this.#small = new FairBudget(small);
    this.#large = new FairBudget(large);
    this.#waitMs = waitMs;
  }

  /** Gives `null` if the party would have to wait. */
  tryTake(party: string, bytes: number): Lease | null {
    return this.#budgetFor(bytes).tryTake(party, bytes);
  }

  /** Waits for the bytes, and fails with a 503 if that takes too long. */
  async take(party: string, bytes: number, signal: AbortSignal): Promise<Lease> {
    const late = new AbortController();
    const timer = setTimeout(
      () => late.abort(new Problem(503, 'Annals is busy with other large requests. Send this one again')),
      this.#waitMs,
    );
    try {
      return await this.#budgetFor(bytes).take(party, bytes, AbortSignal.any([signal, late.signal]));
    } finally {
      clearTimeout(timer);
    }
  }

  /** For bytes that are in memory already, so that waiting would save nothing. Later requests wait in their place. */
  overdraw(party: string, bytes: number): Lease {
    return this.#budgetFor(bytes).overdraw(party, bytes);
  }

  #budgetFor(bytes: number): FairBudget {
    return bytes <= SMALL_BYTES ? this.#small : this.#large;
  }
}
