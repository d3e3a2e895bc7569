import { audi, type Bus, eventually, times } from '@annals/testkit';
import type { Confirmed } from './checker.ts';

const MESSAGES_PER_SEND = 50;
const BAD_EVERY = 97;
const BULK_EVERY = 20;
const BULK_ENTITIES = 3;
const RESENT_EVERY = 25;
/** Longer than any broker is away. */
const PATIENCE_MS = 180_000;

/** Publishes numbered messages on one bus as a careful service would: again and again, until the broker confirms them. */
export class Publisher {
  readonly confirmed: Confirmed[] = [];
  readonly #bus: Bus;
  #sends = 0;

  constructor(bus: Bus) {
    this.#bus = bus;
  }

  /** Goes on until this many are confirmed in all. */
  async publishUpTo(total: number): Promise<void> {
    while (this.confirmed.length < total) {
      const first = this.confirmed.length;
      const made = times(Math.min(total - first, MESSAGES_PER_SEND), (at) => this.#make(first + at));
      const send = (): Promise<void> => this.#bus.publish(made.map(({ body }) => body));
      await eventually(send, PATIENCE_MS);
      if (++this.#sends % RESENT_EVERY === 0) await eventually(send, PATIENCE_MS);
      this.confirmed.push(...made.map(({ name, rows }) => ({ channel: this.#bus.channel, name, rows })));
    }
  }

  #make(number: number): Omit<Confirmed, 'channel'> & { body: unknown } {
    const bus = this.#bus;
    if (number % BAD_EVERY === 0) return { name: `junk ${number}`, rows: 0, body: `junk ${number}` };
    const name = bus.eventId(number);
    if (bus.channel !== 'sqs' || number % BULK_EVERY !== 0) return { name, rows: 1, body: bus.message(number) };
    const entities = times(BULK_ENTITIES, (id) => ({ id: `${id}` }));
    return { name, rows: BULK_ENTITIES, body: audi({ auditEventId: name, entities }) };
  }
}
