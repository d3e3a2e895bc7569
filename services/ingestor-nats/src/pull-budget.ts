import { MIB } from '@annals/record';
import pLimit from 'p-limit';

/** The bytes that all ordinary pulls may ask for together. One large pull may ask for as many again. */
const PULL_BYTES = 8 * MIB;
/** A large pull must have room for the largest payload, with its subject and reply. */
const FRAMING_BYTES = 8192;

/**
 * Limits the bytes that all pulls of a connection have asked for, however many consumers it reads. NATS disconnects a
 * client that lets too much data pile up, and whatever arrives stays in memory until it is stored.
 *
 * Each consumer waits for messages with an ordinary pull, which asks for an equal share of the budget. If the consumer
 * has more data than fits its share, it makes a large pull, which doesn't wait for new messages. Large pulls run one at
 * a time, in order. So an idle consumer never delays a busy one, and busy consumers alternate.
 */
export class PullBudget {
  readonly largeBytes: number;
  readonly #countConsumers: () => number;
  readonly #largePullQueue = pLimit(1);

  constructor(maxPayload: number | undefined, countConsumers: () => number) {
    this.largeBytes = Math.max(PULL_BYTES, (maxPayload ?? 0) + FRAMING_BYTES);
    this.#countConsumers = countConsumers;
  }

  get shareBytes(): number {
    return Math.ceil(PULL_BYTES / Math.max(this.#countConsumers(), 1));
  }

  /** Runs a large pull once the large pulls that were queued before it have ended. */
  runLargePull<T>(largePull: () => Promise<T>): Promise<T> {
    return this.#largePullQueue(largePull);
  }
}
