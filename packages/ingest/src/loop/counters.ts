import type { Channel } from '@annals/record';
import { metric } from '@annals/runtime';
import { Counter, Gauge, type Registry } from 'prom-client';

const OUTCOMES = {
  stored: 'Messages whose rows are durable',
  quarantined: 'Messages that became dead letters',
  skipped: 'Messages that carried no event, such as tombstones',
  handed_back: 'Messages returned to their bus unstored',
} as const;

export type Outcome = keyof typeof OUTCOMES;

/** The same counters for every source: received = stored + quarantined + skipped + handed back + in flight. */
export class Counters {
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
    this.#received = counter('received', 'Messages taken from a bus');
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
  }
}
