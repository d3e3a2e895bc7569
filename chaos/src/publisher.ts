import { audi, type Bus, eventually, times } from '@annals/testkit';
import type { ConfirmedMessage } from './checker.ts';

const MESSAGES_PER_SEND = 50;
const BAD_EVERY = 97;
const BULK_EVERY = 20;
const BULK_ENTITIES = 3;
const RESENT_EVERY = 25;
/** This is longer than any outage of a broker. */
const PUBLISH_TIMEOUT_MS = 180_000;

/** Publishes numbered messages on one bus, and retries until the broker confirms them, as a careful service would. */
export class ChaosPublisher {
  readonly confirmed: ConfirmedMessage[] = [];
  readonly #bus: Bus;
  #sends = 0;

  constructor(bus: Bus) {
    this.#bus = bus;
  }

  /** Publishes until `total` messages have been confirmed, counting those of earlier calls. */
  async publishUpTo(total: number): Promise<void> {
    while (this.confirmed.length < total) {
      const first = this.confirmed.length;
      const batch = times(Math.min(total - first, MESSAGES_PER_SEND), (at) => this.#buildMessage(first + at));
      const send = (): Promise<void> => this.#bus.publish(batch.map(({ body }) => body));
      await eventually(send, PUBLISH_TIMEOUT_MS);
      if (++this.#sends % RESENT_EVERY === 0) await eventually(send, PUBLISH_TIMEOUT_MS);
      this.confirmed.push(...batch.map(({ name, rows }) => ({ channel: this.#bus.channel, name, rows })));
    }
  }

  #buildMessage(number: number): Omit<ConfirmedMessage, 'channel'> & { body: unknown } {
    const bus = this.#bus;
    if (number % BAD_EVERY === 0) return { name: `junk ${number}`, rows: 0, body: `junk ${number}` };
    const name = bus.eventId(number);
    if (bus.channel !== 'sqs' || number % BULK_EVERY !== 0) return { name, rows: 1, body: bus.message(number) };
    const entities = times(BULK_ENTITIES, (id) => ({ id: `${id}` }));
    return { name, rows: BULK_ENTITIES, body: audi({ auditEventId: name, entities }) };
  }
}
