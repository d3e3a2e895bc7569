import { type Alert, alertEvent, type Dependency, type EventNames, type Notice } from '@annals/own-events';
import { type Channel, hashedId, toUuid } from '@annals/record';
import type { MessageLoss } from '../loop/source.ts';

const ATTEMPTS_BEFORE_ALERT = 5;
/** More than this wait only if neither storage nor NATS has answered for long. The log has them all. */
const KEPT_NOTICES = 100;

/** The message that has waited longest. */
export type Waiting = Pick<Alert, 'originalSubject' | 'originalEventId'>;

/** Counts a source's failed attempts, and holds the alerts that follow until someone has taken them. */
export class Outages {
  notices: Notice[] = [];
  /** Storage's word for the time since the source's last outage. */
  epoch: string | null = null;
  readonly #names: EventNames;
  readonly #channel: Channel;
  readonly #address: string;
  readonly #failures = new Map<Dependency, number>();

  /** `unproven` are those that count as unwell until they are seen to work. */
  constructor(names: EventNames, channel: Channel, address: string, unproven: readonly Dependency[]) {
    this.#names = names;
    this.#channel = channel;
    this.#address = address;
    for (const dependency of unproven) this.#failures.set(dependency, 0);
  }

  get unwell(): Dependency[] {
    return [...this.#failures.keys()];
  }

  failed(waitingFor: Dependency, cause: string, waiting?: Waiting): void {
    const attempts = (this.#failures.get(waitingFor) ?? 0) + 1;
    this.#failures.set(waitingFor, attempts);
    if (attempts !== ATTEMPTS_BEFORE_ALERT) return;
    // Processes that started during the outage have heard no epoch. Those that started together still agree.
    const epoch = this.epoch ?? `${this.#channel} ${this.#address} ${Math.floor(Date.now() / 60_000)}`;
    this.#raise(`${epoch} ${waitingFor}`, {
      ...(waiting ?? { originalSubject: this.#address, originalEventId: null }),
      deliveryAttempts: attempts,
      lastError: cause,
      failedAt: new Date().toISOString(),
      disposition: 'retrying',
      channel: this.#channel,
      waitingFor,
    });
  }

  works(dependency: Dependency): void {
    this.#failures.delete(dependency);
  }

  lost({ key, address, count, description: sentence }: MessageLoss): void {
    this.#raise(`${this.#channel} ${key}`, {
      originalSubject: address,
      originalEventId: null,
      deliveryAttempts: 0,
      lastError: sentence,
      failedAt: new Date().toISOString(),
      disposition: 'lost',
      channel: this.#channel,
      lostCount: count,
    });
  }

  #raise(key: string, alert: Alert): void {
    const event = alertEvent(this.#names, alert, toUuid(hashedId(key)));
    if (this.notices.length < KEPT_NOTICES) this.notices.push({ alert, event, publishedBy: null });
  }
}
