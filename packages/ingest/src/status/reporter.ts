import { randomUUID } from 'node:crypto';
import { DEPENDENCIES, type Notice, type Publisher, type SourceReport } from '@annals/own-events';
import type { Channel } from '@annals/record';
import { type Context, describeError, type Log, Outage, repeat, unlessAborted, within } from '@annals/runtime';
import type { Storage } from '@annals/storage-api';
import { Counters } from './counters.ts';
import { Gauges } from './gauges.ts';
import { Outages } from './outages.ts';

const REPORT_EVERY_MS = 1500;
const ANSWER_MS = 5000;
const LAST_ANSWER_MS = 1000;

export type Reading = Pick<SourceReport, 'fault' | 'warnings' | 'lag' | 'oldestUnsettledAt'>;

/** Where a source's state and alerts go. */
export interface Outlets {
  storage: Storage;
  /** For when storage can't take an alert. `null` in a process that knows no NATS. */
  publisher: Publisher | null;
}

/** Shows one source's state in this process's metrics, and tells storage of it, with the alerts that it raises. */
export class Reporter {
  readonly counters: Counters;
  readonly outages: Outages;
  readonly #identity: Pick<SourceReport, 'instance' | 'channel' | 'address'>;
  readonly #outlets: Outlets;
  readonly #read: () => Reading;
  readonly #log: Log;
  readonly #tried = new WeakSet<Notice>();
  #unpublished = '';

  constructor(channel: Channel, address: string, read: () => Reading, outlets: Outlets, context: Context) {
    this.counters = new Counters(context.metrics, channel);
    this.outages = new Outages(context.settings, channel, address, channel === 'http' ? [] : DEPENDENCIES);
    this.#identity = { instance: randomUUID(), channel, address };
    this.#outlets = outlets;
    this.#read = read;
    this.#log = context.log.child({ source: channel });
    Gauges.of(context.metrics).follow(channel, () => ({ ...read(), lastEventAt: this.counters.lastEventAt }));
  }

  async run(stop: AbortSignal): Promise<void> {
    const round = (): Promise<void> => this.#report(false, ANSWER_MS).catch(() => this.#publish());
    await repeat(REPORT_EVERY_MS, stop, () => unlessAborted(stop, round()).catch(() => {}));
    await this.#report(true, LAST_ANSWER_MS).catch(() => {});
  }

  async #report(leaving: boolean, patienceMs: number): Promise<void> {
    const { counters, outages } = this;
    const notices = [...outages.notices];
    const measures = { ...this.#read(), rate: counters.rate(), lastEventAt: counters.lastEventAt };
    const report = { ...this.#identity, ...measures, unwell: outages.unwell, notices, leaving };
    const { epoch } = await within(patienceMs, this.#outlets.storage.report(report), () => new Outage('no answer'));
    outages.epoch = epoch;
    outages.notices = outages.notices.filter((notice) => !notices.includes(notice));
  }

  /** The notices stay, so that storage makes their rows once it is back. */
  async #publish(): Promise<void> {
    const { publisher } = this.#outlets;
    try {
      for (const notice of this.outages.notices) {
        if (!publisher || notice.publishedBy || !notice.event.subject) continue;
        await publisher.prepare(notice.event.subject);
        // An attempt that got no answer may have arrived, and is then the duplicate that the next one finds.
        const wasTried = this.#tried.has(notice);
        this.#tried.add(notice);
        notice.publishedBy = (await publisher.publish(notice.event)) || wasTried ? 'self' : 'other';
      }
    } catch (error) {
      const cause = describeError(error);
      if (cause !== this.#unpublished) this.#log.warn({ cause }, 'An alert waits for storage or NATS');
      this.#unpublished = cause;
    }
  }
}
