import { Outage, pause } from '@annals/runtime';
import type { ReadKind } from './read-scheduler.ts';

/** The most pending reads of one kind that a party may have. */
const MAX_PER_PARTY = 200;
/** Once the process has this many pending reads in all, the lower limit applies to each party. */
const OVERLOAD_THRESHOLD = 2000;
const MAX_PER_PARTY_IN_OVERLOAD = 10;
/** A refusal is delayed, or a client that retries at once would keep the process busy with refusals. */
const REFUSAL_DELAY_MS = 1000;

/** Limits the reads that are running or waiting for a slot. The limit is per party, so a party with few is never refused. */
export class PendingReads {
  readonly #counts = new Map<string, number>();
  #total = 0;

  /** Throws an `Outage` if the party has too many pending reads. Dispose of the result when the read has ended. */
  async admit(party: string, kind: ReadKind, signal: AbortSignal): Promise<Disposable> {
    const key = `${kind} ${party}`;
    if (
      (this.#counts.get(key) ?? 0) >= (this.#total < OVERLOAD_THRESHOLD ? MAX_PER_PARTY : MAX_PER_PARTY_IN_OVERLOAD)
    ) {
      await pause(REFUSAL_DELAY_MS, signal);
      throw new Outage('Too many reads of this tenant or token are waiting. Send fewer at once, and try again');
    }
    this.#add(key, 1);
    return { [Symbol.dispose]: () => this.#add(key, -1) };
  }

  #add(key: string, change: number): void {
    const count = (this.#counts.get(key) ?? 0) + change;
    if (count > 0) this.#counts.set(key, count);
    else this.#counts.delete(key);
    this.#total += change;
  }
}
