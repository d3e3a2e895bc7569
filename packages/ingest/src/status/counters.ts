import type { Channel } from '@annals/record';
import { metric } from '@annals/runtime';
import { Counter, exponentialBuckets, Gauge, Histogram, type Registry } from 'prom-client';

const OUTCOMES = {
  stored: 'Messages whose rows are durable',
  quarantined: 'Messages that became dead letters',
  skipped: 'Messages that carried no event, such as tombstones',
  handed_back: 'Messages returned unstored to their bus, or to the caller over HTTP',
} as const;

const RATE_OVER_MS = 10_000;

export type Outcome = keyof typeof OUTCOMES;

/** The same counters for every source: received = stored + quarantined + skipped + handed back + in flight. */
export class Counters {
  lastEventAt: number | null = null;
  readonly #lost: Counter.Internal;
  readonly #batches: Histogram.Internal<string>;
  readonly #samples = [{ at: performance.now(), stored: 0 }];
  #stored = 0;
  readonly #received: Counter.Internal;
  readonly #inFlight: Gauge.Internal<string>;
  readonly #outcomes: Map<string, Counter.Internal>;

  constructor(registry: Registry, channel: Channel) {
    const counter = (name: string, help: string): Counter.Internal => {
      const config = { name: `annals_messages_${name}_total`, help, labelNames: ['source'] };
      const made = metric(registry, Counter, config).labels(channel);
      made.inc(0);
      return made;
    };
    this.#received = counter('received', 'Messages taken from a bus or a request');
    this.#lost = counter('lost', 'Messages that a bus dropped before they were received');
    const batches = {
      name: 'annals_batch_messages',
      help: 'Messages in a batch for storage',
      labelNames: ['source'],
      buckets: exponentialBuckets(1, 4, 8),
    };
    this.#batches = metric(registry, Histogram, batches).labels(channel);
    this.#outcomes = new Map(Object.entries(OUTCOMES).map(([name, help]) => [name, counter(name, help)]));
    const inFlight = {
      name: 'annals_messages_in_flight',
      help: 'Messages with no outcome yet',
      labelNames: ['source'],
    };
    this.#inFlight = metric(registry, Gauge, inFlight).labels(channel);
    this.#inFlight.set(0);
  }

  received(): void {
    this.#received.inc();
    this.#inFlight.inc();
  }

  ended(outcome: Outcome, count: number): void {
    this.#outcomes.get(outcome)?.inc(count);
    this.#inFlight.dec(count);
    if (outcome !== 'stored' || count === 0) return;
    this.#stored += count;
    this.lastEventAt = Date.now();
  }

  lost(count: number): void {
    this.#lost.inc(count);
  }

  batched(count: number): void {
    this.#batches.observe(count);
  }

  /** Messages stored a second, since the call of about ten seconds ago. */
  rate(): number {
    const now = { at: performance.now(), stored: this.#stored };
    this.#samples.push(now);
    while (now.at - (this.#samples[1] ?? now).at > RATE_OVER_MS) this.#samples.shift();
    const [then = now] = this.#samples;
    return ((now.stored - then.stored) * 1000) / Math.max(now.at - then.at, 1000);
  }
}
