import { setMaxListeners } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Normalised } from '@annals/formats';
import { deadLetterId } from '@annals/record';
import { backoff, describeError, getStackFrames, Outage, pause, repeat, unlessAborted, within } from '@annals/runtime';
import type { Waiting } from '../status/outages.ts';
import { Acking } from './acking.ts';
import { PayloadFetcher } from './aside.ts';
import { Backlog } from './backlog.ts';
import { type Held, InFlightBuffer } from './hand.ts';
import type { Loop } from './loop.ts';
import { type Persist, type Settled, settle } from './settle.ts';
import type { ReceivedMessage, SourceConnection } from './source.ts';

/** How long a bus gets for each of its last words: the acks, the hand-back and the close. */
const FAREWELL_MS = 3000;
const ACK_MS = 60_000;
/** A connection can open and then fail to receive. One that lasts this many surveys ends an outage of the bus. */
const SURVEYS_TO_TRUST = 3;
/** By then, what an earlier process held has been delivered again. */
const SURVEYS_TO_SEE_ALL = 40;
const LOGGED_LETTERS = 10;
const DECODING_MS_PER_TICK = 1;

/** A call to storage failed after receiving had ended, and so wasn't tried again. */
class GaveUp extends Error {}

/**
 * The work of one connection. One batch is with storage at a time, which keeps the order of arrival.
 * Meanwhile the one before it is acked and the one after it is decoded.
 */
export class ConsumerSession<AckHandle> {
  readonly backlog = new Backlog();
  readonly #loop: Loop<AckHandle>;
  readonly #connection: SourceConnection<AckHandle>;
  readonly #hand: InFlightBuffer<AckHandle>;
  readonly #acks = new Acking();
  readonly #aside: PayloadFetcher<AckHandle>;
  /** Aborts when nothing more will be accepted. */
  readonly #received = new AbortController();
  /** Aborts when what is still in hand goes back to the bus. */
  readonly #overdue = new AbortController();
  /** Aborts when the connection is to end, although no stop was asked for. */
  readonly #broken = new AbortController();
  /** Set by a bug in the loop itself. */
  #crash: Outage | null = null;
  #acking: Promise<void> = Promise.resolve();
  #unsettled = 0;
  #isDecoding = false;

  constructor(loop: Loop<AckHandle>, connection: SourceConnection<AckHandle>) {
    this.#loop = loop;
    this.#connection = connection;
    this.#hand = new InFlightBuffer(loop);
    // Each message that waits aside listens to it.
    setMaxListeners(0, this.#received.signal);
    this.#aside = new PayloadFetcher(loop, this.#hand, this.#received.signal);
  }

  /** Ends after a stop, or when the connection does, with every message acked or handed back. It throws after a bug. */
  async work(stop: AbortSignal): Promise<void> {
    const { watch, graceMs } = this.#loop;
    const connection = this.#connection;
    const signal = AbortSignal.any([stop, this.#broken.signal]);
    let deadline: NodeJS.Timeout | undefined;
    signal.addEventListener('abort', () => {
      deadline = setTimeout(() => this.#overdue.abort(), graceMs);
      watch.changes.notify();
    });

    const storing = this.#storeAll();
    const surveying = this.backlog.follow(connection, this.#loop, signal, (surveys) => this.#takeStock(surveys));
    repeat(connection.keepAliveMs, this.#overdue.signal, () =>
      this.#tell('keep messages alive', connection.keepAlive(this.#hand.receipts())),
    ).catch(this.#crashed);
    try {
      const room = async (): Promise<boolean> => {
        await watch.changes.until(() => signal.aborted || (watch.isUp && !this.#hand.isFull && !this.#aside.isFull));
        return !signal.aborted;
      };
      const receiving = connection.receive({
        signal,
        waitForCapacity: room,
        accept: (arrival) => this.#accept(arrival),
      });
      await unlessAborted(this.#overdue.signal, Promise.race([receiving, surveying.then(() => receiving)]));
    } finally {
      this.#broken.abort();
      this.#received.abort();
      watch.changes.notify();
      await storing;
      clearTimeout(deadline);
      this.#overdue.abort();
      await this.#leave();
    }
    if (this.#crash) throw this.#crash;
  }

  /** What is wrong with the bus, although the connection is open. */
  get fault(): string | null {
    return this.#connection.partialOutage?.() ?? this.#acks.fault;
  }

  warnings(): string[] {
    return [
      ...this.#connection.warnings(),
      ...this.#aside.warnings(),
      ...(this.backlog.fault ? [this.backlog.fault] : []),
    ];
  }

  get oldestUnsettledAt(): number | null {
    return this.#hand.oldest?.arrival.message?.brokerTime ?? this.backlog.stuckSince;
  }

  get longestWaiting(): Waiting | undefined {
    const held = this.#hand.oldest;
    return held && { originalSubject: held.arrival.address, originalEventId: held.eventId };
  }

  #takeStock(surveys: number): void {
    const { outages } = this.#loop.reporter;
    const isDrained = this.backlog.lag === 0;
    if (isDrained) this.#acks.works();
    if (this.fault) outages.failed('bus', this.fault);
    else if (surveys >= SURVEYS_TO_TRUST) outages.works('bus');
    if (this.#aside.isWell && (isDrained || surveys >= SURVEYS_TO_SEE_ALL)) outages.works('payloads');
  }

  #accept(arrival: ReceivedMessage<AckHandle>): void {
    // The bus will deliver it again, as it does whatever isn't acked.
    if (this.#received.signal.aborted) return;
    const { counters } = this.#loop.reporter;
    counters.received();
    if (this.#aside.renews(arrival)) {
      counters.ended('handed_back', 1);
      return;
    }
    this.#unsettled++;
    this.#hand.take(arrival);
    this.#decodeInTurns().catch(this.#crashed);
  }

  /** The batch that is with storage needs many short turns. So most of this is done while ClickHouse writes it. */
  async #decodeInTurns(): Promise<void> {
    if (this.#isDecoding) return;
    this.#isDecoding = true;
    do {
      await nextTurn();
      this.#decode(DECODING_MS_PER_TICK);
    } while (this.#hand.canDecode);
    this.#isDecoding = false;
  }

  #decode(forMs = Number.POSITIVE_INFINITY): void {
    const { source, decoder, watch } = this.#loop;
    const wasIdle = !this.#hand.hasWaiting;
    for (const began = performance.now(); performance.now() - began < forMs; ) {
      const held = this.#hand.nextToDecode();
      if (!held) break;
      const { message } = held;
      const read: Normalised = message ? decoder.read(source.format, message) : { records: [], rejection: null };
      if (message && read.pointer) this.#aside.fetch(held, message, read.pointer).catch(this.#crashed);
      else this.#hand.queue(held, read);
    }
    if (wasIdle) watch.changes.notify();
  }

  async #storeAll(): Promise<void> {
    const { watch } = this.#loop;
    try {
      for (;;) {
        await watch.changes.until(() => this.#hand.hasWaiting || this.#received.signal.aborted);
        if (this.#crash) return;
        this.#decode();
        if (!this.#hand.hasWaiting) return;
        const batch = this.#hand.nextBatch();
        this.#decodeInTurns().catch(this.#crashed);
        watch.changes.notify();
        this.#account(batch, await settle(batch, this.#loop, this.#persist));
        await unlessAborted(this.#overdue.signal, this.#acking);
        this.#acking = this.#ack(batch).catch(this.#crashed);
      }
    } catch (error) {
      // `#persist` gives up once receiving has ended, and time can run out. What is left in hand then goes back.
      const isGivenUp = error instanceof GaveUp || error === this.#overdue.signal.reason;
      if (!isGivenUp) this.#crashed(error);
    }
  }

  /**
   * Ends the connection after an error that nothing expects, so that what is in hand goes back to the bus.
   * Nothing more is stored: a message may have dropped out of the queue, and a later ack must not pass it.
   */
  readonly #crashed = (error: unknown): void => {
    const cause = describeError(error);
    this.#loop.log.error({ cause, frames: getStackFrames(error) }, 'Delivery failed unexpectedly. Connecting again');
    this.#crash ??= new Outage(`Delivery failed unexpectedly (${cause}), which is a bug in Annals`);
    this.#broken.abort();
  };

  /** Retries without limit for as long as the connection lasts. */
  readonly #persist: Persist = async (call) => {
    const { watch } = this.#loop;
    try {
      for (let failures = 1; ; failures++) {
        try {
          return await unlessAborted(this.#overdue.signal, call());
        } catch (error) {
          if (this.#received.signal.aborted) throw new GaveUp();
          watch.writeFailed(error);
          await pause(backoff(failures), this.#received.signal);
        }
      }
    } finally {
      watch.writeEnded();
    }
  };

  #account(batch: readonly Held<AckHandle>[], { stored, quarantined }: Settled<AckHandle>): void {
    const { source, log } = this.#loop;
    const { counters } = this.#loop.reporter;
    this.backlog.progressed();
    counters.batched(batch.length);
    this.#unsettled -= batch.length;
    counters.ended('stored', stored.length);
    counters.ended('quarantined', quarantined.length);
    counters.ended('skipped', batch.length - stored.length - quarantined.length);
    if (source.onStored) for (const { eventId } of stored) source.onStored(eventId ?? '');
    for (const letter of quarantined.slice(0, LOGGED_LETTERS)) {
      const { address, position, rejection } = letter;
      const fields = { deadLetterId: deadLetterId(letter), address, position, reason: rejection.reason };
      log.warn({ ...fields, cause: rejection.message }, 'Quarantined a message');
    }
    if (quarantined.length > LOGGED_LETTERS) {
      log.warn({ count: quarantined.length - LOGGED_LETTERS }, 'Quarantined more messages');
    }
  }

  async #ack(batch: readonly Held<AckHandle>[]): Promise<void> {
    this.#hand.release(batch);
    const acking = this.#connection.ack(batch.map((held) => held.arrival.ackHandle));
    await this.#tell(
      'ack stored messages',
      within(ACK_MS, acking, () => new Outage('no answer')).then(() => this.#acks.works()),
    );
  }

  async #leave(): Promise<void> {
    const briefly = (work: Promise<void>): Promise<void> => within(FAREWELL_MS, work, () => new Outage('no answer'));
    this.#loop.reporter.counters.ended('handed_back', this.#unsettled);
    const left = this.#hand.receipts();
    await Promise.all([
      this.#tell('ack stored messages', briefly(this.#acking)),
      left.length > 0 && this.#tell('hand messages back', briefly(this.#connection.nack(left))),
    ]);
    await this.#tell('close the connection', briefly(this.#connection.close()));
  }

  /** The worst that comes of a failure here is a redelivery, which makes no new row. */
  async #tell(what: string, work: Promise<void>): Promise<void> {
    await work.catch((error: unknown) => {
      const cause = error instanceof Outage ? error.message : this.#loop.source.explainError(error);
      this.#acks.failed(cause);
      this.#loop.log.warn({ cause }, `Couldn't ${what}`);
    });
  }
}
