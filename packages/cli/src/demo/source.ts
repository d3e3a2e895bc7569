import type { MessageSink, Source, SourceConnection } from '@annals/ingest';
import { describeError, pause } from '@annals/runtime';
import { monthOf, type Posting, postingsAt } from './month.ts';
import type { Publisher } from './publishers/publisher.ts';

/** Much livelier than the month before, so that a live tail has something to show. */
const LIVE_HOUR_MS = 60_000;

/** A bus in memory, read by the same loop as any other. It holds a publisher's last month, and then what it does now. */
export class DemoSource implements Source<Posting>, SourceConnection<Posting> {
  readonly channel: Publisher['channel'];
  readonly format: Publisher['format'];
  readonly address: string;
  readonly keepAliveMs = 60_000;
  readonly explainError = describeError;
  readonly #publisher: Publisher;
  readonly #unsettled: Set<Posting>;
  readonly #drained = Promise.withResolvers<void>();

  constructor(publisher: Publisher) {
    ({ channel: this.channel, format: this.format, address: this.address } = publisher);
    this.#publisher = publisher;
    this.#unsettled = new Set(monthOf(publisher, Date.now()));
  }

  /** Resolves once the month is stored. */
  get drained(): Promise<void> {
    return this.#drained.promise;
  }

  async connect(): Promise<SourceConnection<Posting>> {
    return this;
  }

  async receive({ waitForCapacity: room, accept, signal }: MessageSink<Posting>): Promise<void> {
    for (let postings = [...this.#unsettled]; await room(); postings = postingsAt(this.#publisher, Date.now())) {
      for (const posting of postings) {
        const { at, position, message } = posting;
        const body = Buffer.from(typeof message === 'string' ? message : JSON.stringify(message));
        this.#unsettled.add(posting);
        accept({ message: { body, brokerTime: at }, address: this.address, position, attempts: 1, ackHandle: posting });
      }
      await pause(((0.5 + Math.random()) * LIVE_HOUR_MS) / this.#publisher.hourly, signal);
    }
  }

  async ack(postings: Posting[]): Promise<void> {
    for (const posting of postings) this.#unsettled.delete(posting);
    if (this.#unsettled.size === 0) this.#drained.resolve();
  }

  async measureLag(): Promise<number> {
    return this.#unsettled.size;
  }

  warnings(): string[] {
    return [];
  }

  // It has one reader, and a message stays until it is acked, so these have nothing to do.
  async keepAlive(): Promise<void> {}
  async nack(): Promise<void> {}
  async close(): Promise<void> {}
}
