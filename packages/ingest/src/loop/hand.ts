import type { Normalised } from '@annals/formats';
import type { Message, Rejection } from '@annals/record';
import { BATCH_LIMITS, weightOf } from '../batch-size.ts';
import type { Route } from './loop.ts';
import type { ReceivedMessage } from './source.ts';

export interface Held<AckHandle> {
  arrival: ReceivedMessage<AckHandle>;
  /** What a dead letter would keep: the arrival's, or what that pointed at. */
  message: Message | null;
  /** Its records as storage packed them, if it has any. */
  parcel: unknown;
  /** Of its first record. */
  eventId: string | null;
  rejection: Rejection | null;
  weight: number;
}

/** The messages that have left the bus and aren't settled yet. */
export class InFlightBuffer<AckHandle> {
  readonly #loop: Route<AckHandle>;
  readonly #all = new Set<Held<AckHandle>>();
  /** A queue in two stacks, since `shift` moves all of a long array. The next to decode is the last of `#older`. */
  #newer: Held<AckHandle>[] = [];
  #older: Held<AckHandle>[] = [];
  #undecodedBytes = 0;
  readonly #waiting: Held<AckHandle>[] = [];
  #waitingWeight = 0;

  constructor(loop: Route<AckHandle>) {
    this.#loop = loop;
  }

  /** From now on it is kept alive. */
  take(arrival: ReceivedMessage<AckHandle>): void {
    const held = { arrival, message: arrival.message, parcel: null, eventId: null, rejection: null, weight: 0 };
    this.#all.add(held);
    this.#newer.push(held);
    this.#undecodedBytes += held.message?.body.length ?? 0;
  }

  /** No more than a batch is decoded ahead, since a small compressed message can make large records. */
  get canDecode(): boolean {
    return (
      this.#undecoded > 0 && this.#waiting.length < BATCH_LIMITS.messages && this.#waitingWeight < BATCH_LIMITS.bytes
    );
  }

  nextToDecode(): Held<AckHandle> | undefined {
    if (!this.canDecode) return undefined;
    if (this.#older.length === 0) [this.#older, this.#newer] = [this.#newer.reverse(), []];
    const held = this.#older.pop();
    this.#undecodedBytes -= held?.message?.body.length ?? 0;
    return held;
  }

  /** Puts a decoded message in line for storage. */
  queue(held: Held<AckHandle>, { records, rejection }: Normalised): void {
    const { source, storage } = this.#loop;
    if (records[0]) {
      held.parcel = storage.pack({ channel: source.channel, address: held.arrival.address, records });
      held.eventId = records[0].facts.eventId;
    }
    held.rejection = rejection;
    held.weight = held.message ? weightOf(held.message, records) : 0;
    this.#waiting.push(held);
    this.#waitingWeight += held.weight;
  }

  get oldest(): Held<AckHandle> | undefined {
    return this.#all.values().next().value;
  }

  get hasWaiting(): boolean {
    return this.#waiting.length > 0;
  }

  /** Whether a whole batch is waiting, behind the one that is being stored. */
  get isFull(): boolean {
    return (
      this.#waiting.length + this.#undecoded >= BATCH_LIMITS.messages ||
      this.#waitingWeight + this.#undecodedBytes >= BATCH_LIMITS.bytes
    );
  }

  /** The oldest that wait, up to one batch. They stay in hand until they are released. */
  nextBatch(): Held<AckHandle>[] {
    let count = 0;
    let weight = 0;
    for (const held of this.#waiting) {
      weight += held.weight;
      if (++count === BATCH_LIMITS.messages || weight >= BATCH_LIMITS.bytes) break;
    }
    this.#waitingWeight -= weight;
    return this.#waiting.splice(0, count);
  }

  release(batch: readonly Held<AckHandle>[]): void {
    for (const held of batch) this.#all.delete(held);
  }

  receipts(): AckHandle[] {
    return Array.from(this.#all, (held) => held.arrival.ackHandle);
  }

  get #undecoded(): number {
    return this.#newer.length + this.#older.length;
  }
}
