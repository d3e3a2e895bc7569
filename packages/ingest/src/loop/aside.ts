import type { Pointer } from '@annals/formats';
import type { Message } from '@annals/record';
import { backoff, describeError, pause } from '@annals/runtime';
import type { Held, InFlightBuffer } from './hand.ts';
import type { Loop } from './loop.ts';
import type { ReceivedMessage } from './source.ts';

/** Past this, the store is taken to be in an outage that the whole source must wait out. */
const MAX_ASIDE = 10_000;
/** With more than this failing, each waits longer between attempts, so that their store isn't hammered. */
const RETRIED_AT_FULL_PACE = 100;

/** The messages whose payloads are being fetched. They wait here, kept alive, while the others go on. */
export class PayloadFetcher<AckHandle> {
  readonly #loop: Loop<AckHandle>;
  readonly #hand: InFlightBuffer<AckHandle>;
  readonly #ended: AbortSignal;
  readonly #byPosition = new Map<string, Held<AckHandle>>();
  readonly #failing = new Map<Held<AckHandle>, string>();

  constructor(loop: Loop<AckHandle>, hand: InFlightBuffer<AckHandle>, ended: AbortSignal) {
    this.#loop = loop;
    this.#hand = hand;
    this.#ended = ended;
  }

  get isFull(): boolean {
    return this.#byPosition.size >= MAX_ASIDE;
  }

  get isWell(): boolean {
    return this.#failing.size === 0;
  }

  warnings(): string[] {
    return Array.from(new Set(this.#failing.values()), (cause) => `Offloaded messages are waiting: ${cause}`);
  }

  /** True if this is a redelivery of one that waits here, which then carries on under the new receipt. */
  renews(arrival: ReceivedMessage<AckHandle>): boolean {
    const held = this.#byPosition.size > 0 ? this.#byPosition.get(arrival.position) : undefined;
    if (held) held.arrival = arrival;
    return held !== undefined;
  }

  async fetch(held: Held<AckHandle>, message: Message, pointer: Pointer): Promise<void> {
    const { source, decoder, watch, reporter } = this.#loop;
    const attempt = async (): Promise<void> => {
      await watch.changes.until(() => !this.#hand.isFull || this.#ended.aborted);
      if (this.#ended.aborted) return;
      const decoded = await decoder.follow(source.format, message, pointer);
      if (this.#ended.aborted) return;
      held.message = decoded.message;
      this.#hand.queue(held, decoded);
    };

    this.#byPosition.set(held.arrival.position, held);
    for (let failures = 1; !this.#ended.aborted; failures++) {
      try {
        await decoder.payloads.inTurn(pointer, failures === 1 ? 'first' : 'again', attempt);
        break;
      } catch (error) {
        this.#failing.set(held, describeError(error));
        reporter.outages.failed('payloads', `${describeError(error)}, for the message ${held.arrival.position}`);
        await pause(backoff(failures) * Math.ceil(this.#failing.size / RETRIED_AT_FULL_PACE), this.#ended);
      }
    }
    this.#byPosition.delete(held.arrival.position);
    this.#failing.delete(held);
    if (this.isWell && !this.#ended.aborted) reporter.outages.works('payloads');
    watch.changes.notify();
  }
}
