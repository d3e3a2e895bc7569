import type { SourceReport } from '@annals/own-events';
import type { Channel } from '@annals/record';
import { Gauge, type Registry } from 'prom-client';

type State = Pick<SourceReport, 'fault' | 'lag' | 'oldestUnsettledAt' | 'lastEventAt'>;

/** A measure of `null` isn't known, and is left out. */
const GAUGES: [name: string, help: string, measure: (state: State) => number | null][] = [
  ['up', 'Whether the source can be read and its messages stored', ({ fault }) => Number(fault === null)],
  ['lag_messages', 'Messages that the bus holds and no process has settled', ({ lag }) => lag],
  [
    'oldest_unsettled_seconds',
    'How long the oldest message that this process knows of has waited',
    ({ oldestUnsettledAt: at }) => (at === null ? 0 : Math.max(Date.now() - at, 0) / 1000),
  ],
  [
    'last_stored_timestamp_seconds',
    'When this process last stored a message',
    ({ lastEventAt: at }) => (at === null ? null : at / 1000),
  ],
];

/** The state of a process's sources, read at each scrape. */
export class Gauges {
  static readonly #made = new WeakMap<Registry, Gauges>();
  readonly #sources = new Map<Channel, () => State>();

  static of(registry: Registry): Gauges {
    const gauges = Gauges.#made.get(registry) ?? new Gauges(registry);
    Gauges.#made.set(registry, gauges);
    return gauges;
  }

  private constructor(registry: Registry) {
    const sources = this.#sources;
    for (const [name, help, measure] of GAUGES) {
      new Gauge({
        name: `annals_source_${name}`,
        help,
        labelNames: ['source'],
        registers: [registry],
        collect() {
          this.reset();
          for (const [source, read] of sources) {
            const value = measure(read());
            if (value !== null) this.set({ source }, value);
          }
        },
      });
    }
  }

  follow(channel: Channel, read: () => State): void {
    this.#sources.set(channel, read);
  }
}
