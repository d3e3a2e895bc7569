export interface BudgetSize {
  total: number;
  /** The most that one party may hold. A party that holds nothing may take more than this in one lease. */
  perParty: number;
}

/** A part of a budget. Disposing of it gives that part back, and may be repeated. */
export interface Lease extends Disposable {
  /** Corrects the amount without waiting, even if that overdraws the budget. */
  resize(amount: number): void;
  /** Whether giving this lease back would help someone who waits, or would reduce an overdraft. */
  isWanted(): boolean;
}

interface Waiter {
  amount: number;
  grant(lease: Lease): void;
}

/**
 * A limited amount of something, such as bytes of memory, that parties share. The next lease goes to the waiting party
 * that holds least, and among equals to the one that has waited longest since its last lease.
 */
export class FairBudget {
  readonly #size: BudgetSize;
  readonly #held = new Map<string, number>();
  /** A party moves to the end of this map when it is served. No queue in it is empty. */
  readonly #queues = new Map<string, Waiter[]>();
  #used = 0;

  constructor(size: BudgetSize) {
    this.#size = size;
  }

  /** Gives `null` if the party would have to wait. */
  tryTake(party: string, amount: number): Lease | null {
    const isNext = !this.#queues.has(party) && !this.#nextInLine();
    return isNext && this.#fitsShare(party, amount) && this.#fitsTotal(amount) ? this.overdraw(party, amount) : null;
  }

  /** Waits for the amount, or rejects with the signal's reason. An amount over the total is granted when nothing else is held. */
  async take(party: string, amount: number, signal: AbortSignal): Promise<Lease> {
    signal.throwIfAborted();
    const { promise, resolve, reject } = Promise.withResolvers<Lease>();
    const waiter = { amount, grant: resolve };
    const leave = (): void => {
      this.#dequeue(party, waiter);
      reject(signal.reason);
      this.#serveWaiters();
    };
    this.#queues.set(party, [...(this.#queues.get(party) ?? []), waiter]);
    signal.addEventListener('abort', leave);
    this.#serveWaiters();
    return promise.finally(() => signal.removeEventListener('abort', leave));
  }

  /** Takes the amount at once, whether or not it fits. */
  overdraw(party: string, taken: number): Lease {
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

  /** A party that is at its share is passed over, so that it holds up no one else. */
  #nextInLine(): { party: string; waiter: Waiter } | undefined {
    let next: { party: string; waiter: Waiter } | undefined;
    for (const [party, [waiter]] of this.#queues) {
      if (!waiter || !this.#fitsShare(party, waiter.amount)) continue;
      if (!next || this.#heldBy(party) < this.#heldBy(next.party)) next = { party, waiter };
    }
    return next;
  }

  /** Stops at a waiter that doesn't fit, since smaller ones could otherwise pass it for ever. */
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
