import { Outage, pause } from '@annals/runtime';
import type { ReadKind } from './turns.ts';

/** Of one kind, by one party. */
const MAX_PER_PARTY = 200;
/** Past this many in the process, each party may have only a few. */
const CROWDED = 2000;
const MAX_PER_PARTY_IF_CROWDED = 10;
/** A client that asks again at once would otherwise keep the process busy with refusing it. */
const REFUSAL_DELAY_MS = 1000;

/** Bounds the reads that have begun and not ended, so that only a party with many is ever refused. */
export class PendingReads {
  readonly #counts = new Map<string, number>();
  #total = 0;

  /** Fails with an `Outage` if the party has too many. Dispose of the result when the read has ended. */
  async admit(party: string, kind: ReadKind, signal: AbortSignal): Promise<Disposable> {
    const key = `${kind} ${party}`;
    if ((this.#counts.get(key) ?? 0) >= (this.#total < CROWDED ? MAX_PER_PARTY : MAX_PER_PARTY_IF_CROWDED)) {
      await pause(REFUSAL_DELAY_MS, signal);
      throw new Outage('Too many reads of this tenant or token are waiting their turn');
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
