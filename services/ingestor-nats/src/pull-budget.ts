import { MIB } from '@annals/record';
import pLimit from 'p-limit';

/** What the waiting pulls may bring in together, and what a large pull may bring in beside them. */
const PULL_BYTES = 8 * MIB;
/** A large pull must have room for the largest payload, with its subject and reply. */
const FRAMING_BYTES = 8192;

/**
 * Bounds the bytes that all pulls of a connection have asked for, however many consumers it reads. NATS drops a client
 * that lets too much pile up, and whatever arrives stays in memory until it is stored.
 *
 * Each consumer waits for messages with a pull for an equal share. A consumer that has more than fits its share makes a
 * large pull, which waits for nothing. Large pulls go one at a time, so idle consumers hold up no busy one, and busy
 * consumers take turns.
 */
export class PullBudget {
  readonly largeBytes: number;
  readonly #countConsumers: () => number;
  readonly #turns = pLimit(1);

  constructor(maxPayload: number | undefined, countConsumers: () => number) {
    this.largeBytes = Math.max(PULL_BYTES, (maxPayload ?? 0) + FRAMING_BYTES);
    this.#countConsumers = countConsumers;
  }

  get shareBytes(): number {
    return Math.ceil(PULL_BYTES / Math.max(this.#countConsumers(), 1));
  }

  /** Runs a large pull once those that asked before it have ended. */
  inTurn<T>(largePull: () => Promise<T>): Promise<T> {
    return this.#turns(largePull);
  }
}
