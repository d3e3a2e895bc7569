import type { MessageLoss, MessageSink } from '@annals/ingest';
import { nullIfGone } from '@annals/nats';
import type { JetStreamManager } from '@nats-io/jetstream';
import { type Feed, keyOf } from './discovery.ts';
import { surveyFeed } from './losses.ts';

interface Known {
  feed: Feed;
  /** Until its first survey: how many the consumer had delivered before this process pulled any. */
  deliveredAtAttach: number | null;
  lag: number;
  /** What was undelivered at the last survey, less what has been received since. */
  unread: number;
}

/** Follows the lag and the losses of one connection's feeds. */
export class Surveyor {
  readonly #manager: JetStreamManager;
  readonly #known = new Map<string, Known>();

  constructor(manager: JetStreamManager) {
    this.#manager = manager;
  }

  attached(feed: Feed, delivered: number): void {
    if (!this.#known.has(keyOf(feed)))
      this.#known.set(keyOf(feed), { feed, deliveredAtAttach: delivered, lag: 0, unread: 0 });
  }

  /** The sink, with what it takes from this feed counted. */
  counting(feed: Feed, sink: MessageSink<string>): MessageSink<string> {
    const key = keyOf(feed);
    return {
      ...sink,
      accept: (arrival) => {
        const known = this.#known.get(key);
        if (known) known.unread--;
        sink.accept(arrival);
      },
    };
  }

  async survey(feeds: readonly Feed[], lost: (loss: MessageLoss) => void): Promise<number> {
    for (const [key, known] of this.#known) {
      const { feed, unread } = known;
      const { config, created } = feed.stream;
      if (feeds.some((now) => keyOf(now) === key && now.stream.created === created)) {
        // A stream or consumer that has just been deleted is for the next discovery to deal with.
        const info = await surveyFeed(this.#manager, feed, known.deliveredAtAttach, lost).catch(nullIfGone);
        if (!info) continue;
        known.deliveredAtAttach = null;
        known.lag = info.num_pending + info.num_ack_pending;
        known.unread = info.num_pending - (unread - known.unread);
      } else {
        const isGone = (await this.#manager.streams.info(config.name).catch(nullIfGone))?.created !== created;
        const sentence = `Stream ${config.name} was deleted with ${unread} of its messages unread`;
        if (isGone && unread > 0)
          lost({ key: `${key} ${created}`, address: feed.filter, count: unread, description: sentence });
        this.#known.delete(key);
      }
    }
    return this.#known.values().reduce((sum, { lag }) => sum + lag, 0);
  }
}
