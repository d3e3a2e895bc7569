import { type BudgetLease, type BudgetSize, FairBudget } from '@annals/runtime';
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

/**
 * One party's largest requests leave room for another party's. `waitMs` is shorter than an ingestor's time-out for storage,
 * so that the ingestor gets the 503.
 */
export const REQUEST_MEMORY: MemoryLimits = {
  small: { total: 16 * MIB, perParty: 8 * MIB },
  large: { total: 80 * MIB, perParty: 48 * MIB },
  waitMs: 30_000,
};

/**
 * The limits for large responses are lower than those for large requests, because building a response takes several times
 * its size. `waitMs` can be long, like the wait for a query slot: responses to slow clients are spilled to disk, so the
 * queue always moves.
 */
export const RESPONSE_MEMORY: MemoryLimits = {
  small: { total: 32 * MIB, perParty: 16 * MIB },
  large: { total: 48 * MIB, perParty: 32 * MIB },
  waitMs: 300_000,
};

/** Limits the memory that a process spends on HTTP bodies. Requests and responses each have their own instance. */
export class MemoryBudget {
  readonly #small: FairBudget;
  readonly #large: FairBudget;
  readonly #waitMs: number;

  constructor({ small, large, waitMs }: MemoryLimits) {
    this.#small = new FairBudget(small);
    this.#large = new FairBudget(large);
    this.#waitMs = waitMs;
  }

  /** Returns `null` if the party would have to wait. */
  tryTake(party: string, bytes: number): BudgetLease | null {
    return this.#budgetFor(bytes).tryTake(party, bytes);
  }

  /** Waits for the bytes, and fails with a 503 if that takes too long. */
  async take(party: string, bytes: number, signal: AbortSignal): Promise<BudgetLease> {
    const timeout = new AbortController();
    const timer = setTimeout(
      () => timeout.abort(new Problem(503, 'Annals is busy with other large requests. Send this one again')),
      this.#waitMs,
    );
    try {
      return await this.#budgetFor(bytes).take(party, bytes, AbortSignal.any([signal, timeout.signal]));
    } finally {
      clearTimeout(timer);
    }
  }

  /** Counts bytes that are already in memory, for which waiting would save nothing. Later requests wait instead. */
  overdraw(party: string, bytes: number): BudgetLease {
    return this.#budgetFor(bytes).overdraw(party, bytes);
  }

  #budgetFor(bytes: number): FairBudget {
    return bytes <= SMALL_BYTES ? this.#small : this.#large;
  }
}
