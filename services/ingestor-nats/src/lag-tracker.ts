import type { MessageLoss, MessageSink } from '@annals/ingest';
import { nullIfNotFound } from '@annals/nats';
import type { JetStreamManager } from '@nats-io/jetstream';
import { type ConsumerSpec, toConsumerKey } from './discovery.ts';
import { checkForLosses } from './losses.ts';

interface TrackedConsumer {
  spec: ConsumerSpec;
  /**
   * How many messages the consumer had delivered before this process pulled any. It is `null` after the first check.
   */
  deliveredAtConnect: number | null;
  lag: number;
  /** The messages that were undelivered at the last check, less those that this process has received since. */
  unread: number;
}

/** Tracks the lag and the losses of one connection's consumers. */
export class LagTracker {
  readonly #manager: JetStreamManager;
  readonly #consumers = new Map<string, TrackedConsumer>();

  constructor(manager: JetStreamManager) {
    this.#manager = manager;
  }

  /** Starts to track a consumer, unless it is tracked already. */
  track(spec: ConsumerSpec, delivered: number): void {
    if (!this.#consumers.has(toConsumerKey(spec)))
      this.#consumers.set(toConsumerKey(spec), { spec, deliveredAtConnect: delivered, lag: 0, unread: 0 });
  }

  /** Wraps the sink so that it counts the messages that this consumer delivers. */
  wrapSink(spec: ConsumerSpec, sink: MessageSink<string>): MessageSink<string> {
    const key = toConsumerKey(spec);
    return {
      ...sink,
      accept: (message) => {
        const tracked = this.#consumers.get(key);
        if (tracked) tracked.unread--;
        sink.accept(message);
      },
    };
  }

  /**
   * Resolves with the total lag of `specs`, and reports their losses. It stops tracking any other consumer, and reports
   * a loss if that consumer's stream was deleted with messages unread.
   */
  async measureLag(specs: readonly ConsumerSpec[], onLoss: (loss: MessageLoss) => void): Promise<number> {
    for (const [key, tracked] of this.#consumers) {
      const { spec, unread } = tracked;
      const { config, created } = spec.stream;
      if (specs.some((current) => toConsumerKey(current) === key && current.stream.created === created)) {
        // If the stream or the consumer has just been deleted, the next discovery deals with it.
        const info = await checkForLosses(this.#manager, spec, tracked.deliveredAtConnect, onLoss).catch(
          nullIfNotFound,
        );
        if (!info) continue;
        tracked.deliveredAtConnect = null;
        tracked.lag = info.num_pending + info.num_ack_pending;
        // Subtract the messages that were received while the check was running.
        tracked.unread = info.num_pending - (unread - tracked.unread);
      } else {
        const isGone = (await this.#manager.streams.info(config.name).catch(nullIfNotFound))?.created !== created;
        const description = `Stream ${config.name} was deleted with ${unread} of its messages unread`;
        if (isGone && unread > 0)
          onLoss({ key: `${key} ${created}`, address: spec.filter, count: unread, description });
        this.#consumers.delete(key);
      }
    }
    return this.#consumers.values().reduce((sum, { lag }) => sum + lag, 0);
  }
}
