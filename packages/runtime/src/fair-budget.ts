export interface BudgetSize {
  total: number;
  /** The most that one party may hold. A party that holds nothing may take more than this in one lease. */
  perParty: number;
}

/** An amount that is taken from a budget. Disposing of the lease releases the amount, and disposing again does nothing. */
export interface BudgetLease extends Disposable {
  /** Corrects the amount without waiting, even if that overdraws the budget. */
  resize(amount: number): void;
  /** Whether releasing this lease would help a waiting party, or would reduce an overdraft. */
  isWanted(): boolean;
}

interface Waiter {
  amount: number;
  grant(lease: BudgetLease): void;
}

/**
 * A weighted semaphore that shares a resource, such as bytes of memory, fairly between parties. A party is any key that
 * should get a share of its own, usually a tenant. The next lease goes to the waiting party that holds least. If several
 * hold the same amount, it goes to the party that has waited longest since its last lease.
 */
export class FairBudget {
  readonly #size: BudgetSize;
  readonly #held = new Map<string, number>();
  /** Each party's waiters. A party moves to the end of the map when it is served, and is removed when its queue is empty. */
  readonly #queues = new Map<string, Waiter[]>();
  #used = 0;

  constructor(size: BudgetSize) {
    this.#size = size;
  }

  /** Returns `null` if the party would have to wait. */
  tryTake(party: string, amount: number): BudgetLease | null {
    const isNext = !this.#queues.has(party) && !this.#nextInLine();
    return isNext && this.#fitsShare(party, amount) && this.#fitsTotal(amount) ? this.overdraw(party, amount) : null;
  }

  /** Waits for the amount, or rejects with the signal's reason. An amount over the total is granted when nothing else is held. */
  async take(party: string, amount: number, signal: AbortSignal): Promise<BudgetLease> {
    signal.throwIfAborted();
    const { promise, resolve, reject } = Promise.withResolvers<BudgetLease>();
    const waiter = { amount, grant: resolve };
    const cancel = (): void => {
      this.#dequeue(party, waiter);
      reject(signal.reason);
      this.#serveWaiters();
    };
    this.#queues.set(party, [...(this.#queues.get(party) ?? []), waiter]);
    signal.addEventListener('abort', cancel);
    this.#serveWaiters();
    return promise.finally(() => signal.removeEventListener('abort', cancel));
  }

  /** Takes the amount at once, whether or not it fits. */
  overdraw(party: string, taken: number): BudgetLease {
    let amount = taken;
    this.#add(party, amount);
    const resize = (corrected: number): void => {
      this.#add(party, corrected - amount);
      amount = corrected;
      this.#serveWaiters();
    };
    return {
      resize,
      isWanted: () => this.#queues.has(party) || this.#nextInLine() !== undefined || this.#used > this.#size.total,
      [Symbol.dispose]: () => resize(0),
    };
  }

  #heldBy(party: string): number {
    return this.#held.get(party) ?? 0;
  }

  #fitsShare(party: string, amount: number): boolean {
    return this.#heldBy(party) === 0 || this.#heldBy(party) + amount <= this.#size.perParty;
  }

  #fitsTotal(amount: number): boolean {
    return this.#used === 0 || this.#used + amount <= this.#size.total;
  }

  /** Skips a party that has used up its share, so that this party doesn't block the others. */
  #nextInLine(): { party: string; waiter: Waiter } | undefined {
    let next: { party: string; waiter: Waiter } | undefined;
    for (const [party, [waiter]] of this.#queues) {
      if (!waiter || !this.#fitsShare(party, waiter.amount)) continue;
      if (!next || this.#heldBy(party) < this.#heldBy(next.party)) next = { party, waiter };
    }
    return next;
  }

  /** Stops at the first waiter that doesn't fit, because smaller requests could otherwise starve that waiter. */
  #serveWaiters(): void {
    for (let next = this.#nextInLine(); next && this.#fitsTotal(next.waiter.amount); next = this.#nextInLine()) {
      const { party, waiter } = next;
      const rest = this.#queues.get(party)?.slice(1) ?? [];
      this.#queues.delete(party);
      if (rest.length > 0) this.#queues.set(party, rest);
      waiter.grant(this.overdraw(party, waiter.amount));
    }
  }

  #dequeue(party: string, waiter: Waiter): void {
    const rest = this.#queues.get(party)?.filter((other) => other !== waiter) ?? [];
    if (rest.length > 0) this.#queues.set(party, rest);
    else this.#queues.delete(party);
  }

  #add(party: string, amount: number): void {
    this.#used += amount;
    this.#held.set(party, this.#heldBy(party) + amount);
    if (this.#heldBy(party) === 0) this.#held.delete(party);
  }
}
