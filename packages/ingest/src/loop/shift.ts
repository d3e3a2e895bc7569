import { normalise, type Rules } from '@annals/formats';
import { deadLetterId } from '@annals/record';
import { backoff, describeError, type Log, Outage, pause, repeat, unlessAborted, within } from '@annals/runtime';
import { weightOf } from '../batch-size.ts';
import type { Storage } from '../storage.ts';
import type { Counters } from './counters.ts';
import { Hand, type Held } from './hand.ts';
import { type Persist, type Settled, settle } from './settle.ts';
import type { Arrival, Connection, Source } from './source.ts';
import type { StorageWatch } from './storage-watch.ts';

/** How long a bus gets for each of its last words: the acks, the hand-back and the close. */
const FAREWELL_MS = 3000;
const LOGGED_LETTERS = 10;

/** What outlasts any one connection. */
export interface Loop<Receipt> {
  source: Source<Receipt>;
  storage: Storage;
  watch: StorageWatch;
  rules: Rules;
  counters: Counters;
  log: Log;
  /** How long what is in hand may take to store, once receiving has ended. */
  graceMs: number;
}

/**
 * The work of one connection. One batch is with storage at a time, which keeps the order of arrival.
 * Meanwhile the one before it is acked and the one after it is decoded.
 */
export class Shift<Receipt> {
  readonly #loop: Loop<Receipt>;
  readonly #connection: Connection<Receipt>;
  readonly #hand = new Hand<Receipt>();
  /** Aborts when nothing more will be accepted. */
  readonly #received = new AbortController();
  /** Aborts when what is still in hand goes back to the bus. */
  readonly #overdue = new AbortController();
  #acking: Promise<void> = Promise.resolve();
  #unsettled = 0;

  constructor(loop: Loop<Receipt>, connection: Connection<Receipt>) {
    this.#loop = loop;
    this.#connection = connection;
  }

  /** Ends after a stop, or when the connection does, with every message acked or handed back. */
  async work(stop: AbortSignal): Promise<void> {
    const { watch, graceMs } = this.#loop;
    const connection = this.#connection;
    const broken = new AbortController();
    const signal = AbortSignal.any([stop, broken.signal]);
    let deadline: NodeJS.Timeout | undefined;
    signal.addEventListener('abort', () => {
      deadline = setTimeout(() => this.#overdue.abort(), graceMs);
      watch.changes.notify();
    });

    const storing = this.#storeAll();
    void repeat(connection.keepAliveMs, this.#overdue.signal, () =>
      this.#tell('keep messages alive', connection.keepAlive(this.#hand.receipts())),
    );
    try {
      const room = async (): Promise<boolean> => {
        await watch.changes.until(() => signal.aborted || (watch.isUp && !this.#hand.isFull));
        return !signal.aborted;
      };
      const receiving = connection.receive({ signal, room, accept: (arrival) => this.#accept(arrival) });
      await unlessAborted(this.#overdue.signal, receiving);
    } finally {
      broken.abort();
      this.#received.abort();
      watch.changes.notify();
      await storing;
      clearTimeout(deadline);
      this.#overdue.abort();
      await this.#leave();
    }
  }

  #accept(arrival: Arrival<Receipt>): void {
    // The bus will deliver it again, as it does whatever isn't acked.
    if (this.#received.signal.aborted) return;
    const { source, rules, counters, watch } = this.#loop;
    const { message } = arrival;
    const { records, rejection } = message
      ? normalise(source.format, message, rules)
      : { records: [], rejection: null };
    const wasIdle = !this.#hand.hasWaiting;
    this.#hand.add({ arrival, records, rejection, weight: message ? weightOf(message, records) : 0 });
    this.#unsettled++;
    counters.received();
    if (wasIdle) watch.changes.notify();
  }

  async #storeAll(): Promise<void> {
    const { source, storage, watch } = this.#loop;
    try {
      for (;;) {
        await watch.changes.until(() => this.#hand.hasWaiting || this.#received.signal.aborted);
        if (!this.#hand.hasWaiting) return;
        const batch = this.#hand.nextBatch();
        watch.changes.notify();
        this.#account(batch, await settle(batch, source, storage, this.#persist));
        await unlessAborted(this.#overdue.signal, this.#acking);
        this.#acking = this.#ack(batch);
      }
    } catch {
      // Only `#persist` giving up, or time running out, ends up here. What is left in hand goes back.
    }
  }

  /** Retries without limit for as long as the connection lasts. */
  readonly #persist: Persist = async (call) => {
    const { watch } = this.#loop;
    try {
      for (let failures = 1; ; failures++) {
        try {
          return await unlessAborted(this.#overdue.signal, call());
        } catch (error) {
          if (this.#received.signal.aborted) throw error;
          watch.writeFailed(error);
          await pause(backoff(failures), this.#received.signal);
        }
      }
    } finally {
      watch.writeEnded();
    }
  };

  #account(batch: readonly Held<Receipt>[], { stored, quarantined }: Settled<Receipt>): void {
    const { source, counters, log } = this.#loop;
    this.#unsettled -= batch.length;
    counters.ended('stored', stored.length);
    counters.ended('quarantined', quarantined.length);
    counters.ended('skipped', batch.length - stored.length - quarantined.length);
    if (source.stored) for (const record of stored.flatMap((held) => held.records)) source.stored(record);
    for (const letter of quarantined.slice(0, LOGGED_LETTERS)) {
      const { address, position, rejection } = letter;
      const fields = { deadLetterId: deadLetterId(letter), address, position, reason: rejection.reason };
      log.warn({ ...fields, cause: rejection.message }, 'Quarantined a message');
    }
    if (quarantined.length > LOGGED_LETTERS) {
      log.warn({ count: quarantined.length - LOGGED_LETTERS }, 'Quarantined more messages');
    }
  }

  async #ack(batch: readonly Held<Receipt>[]): Promise<void> {
    this.#hand.release(batch);
    await this.#tell('ack stored messages', this.#connection.ack(batch.map((held) => held.arrival.receipt)));
  }

  async #leave(): Promise<void> {
    const briefly = (work: Promise<void>): Promise<void> => within(FAREWELL_MS, work, () => new Outage('no answer'));
    this.#loop.counters.ended('handed_back', this.#unsettled);
    const left = this.#hand.receipts();
    await Promise.all([
      this.#tell('ack stored messages', briefly(this.#acking)),
      left.length > 0 && this.#tell('hand messages back', briefly(this.#connection.handBack(left))),
    ]);
    await this.#tell('close the connection', briefly(this.#connection.close()));
  }

  /** The worst that comes of a failure here is a redelivery, which makes no new row. */
  async #tell(what: string, work: Promise<void>): Promise<void> {
    await work.catch((error: unknown) => this.#loop.log.warn({ cause: describeError(error) }, `Couldn't ${what}`));
  }
}
