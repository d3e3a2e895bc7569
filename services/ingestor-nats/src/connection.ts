import type { MessageLoss, MessageSink, SourceConnection } from '@annals/ingest';
import { apiPrefixOf, deniedIn } from '@annals/nats';
import { pause, type Settings, unlessAborted } from '@annals/runtime';
import { JetStreamApiError, type JetStreamManager } from '@nats-io/jetstream';
import type { NatsConnection } from '@nats-io/transport-node';
import { ensureConsumer } from './consumers.ts';
import { discover, type Feed, keyOf } from './discovery.ts';
import { pull } from './pull.ts';
import { PullBudget } from './pull-budget.ts';
import { Surveyor } from './surveyor.ts';

const DISCOVER_EVERY_MS = 2000;
/** A pull's subject may name a domain. */
const PULLS_AND_ACKS = /^\$JS\.(ACK|([^.]+\.)?API\.CONSUMER\.MSG)\.|^_INBOX\./;

export class NatsReader implements SourceConnection<string> {
  readonly keepAliveMs: number;
  readonly #nats: NatsConnection;
  readonly #manager: JetStreamManager;
  readonly #settings: Settings;
  readonly #surveyor: Surveyor;
  #refusal: string | null = null;
  #feeds: Feed[] = [];
  #warnings: string[] = [];

  constructor(nats: NatsConnection, manager: JetStreamManager, settings: Settings) {
    this.#nats = nats;
    this.#manager = manager;
    this.#settings = settings;
    this.#surveyor = new Surveyor(manager);
    this.keepAliveMs = (settings.ANNALS_NATS_ACK_WAIT_SECONDS * 1000) / 4;
  }

  /** Finds the streams and makes their consumers. A stream that refuses one holds up no other. */
  async attach(): Promise<void> {
    const { ANNALS_NATS_SUBJECTS, ANNALS_NATS_CONSUMER, ANNALS_NATS_ACK_WAIT_SECONDS } = this.#settings;
    const { feeds, faults } = await discover(this.#manager, ANNALS_NATS_SUBJECTS, ANNALS_NATS_CONSUMER);
    let refusal: string | null = null;
    const attached: Feed[] = [];
    for (const feed of feeds) {
      try {
        const { delivered } = await ensureConsumer(this.#manager, feed, ANNALS_NATS_ACK_WAIT_SECONDS * 1000);
        this.#surveyor.attached(feed, delivered.consumer_seq);
        attached.push(feed);
      } catch (error) {
        if (!(error instanceof JetStreamApiError)) throw error;
        refusal ??= `Stream ${feed.stream.config.name} is not read, as it refused a consumer: ${error.message}`;
      }
    }
    this.#feeds = attached;
    this.#refusal = refusal;
    this.#warnings = faults.map(({ what }) => what);
  }

  async receive(sink: MessageSink<string>): Promise<void> {
    const closed = new AbortController();
    void this.#nats.closed().then((error) => closed.abort(error ?? new Error('closed')));
    void this.#untilDenied().then((error) => error && closed.abort(error));
    const ended = AbortSignal.any([sink.signal, closed.signal]);
    const budget = new PullBudget(this.#nats.info?.max_payload, () => this.#feeds.length);
    const context = { nats: this.#nats, apiPrefix: apiPrefixOf(this.#settings), budget };
    const pulls = new Map<string, { drop: AbortController; done: Promise<void> }>();
    try {
      while (!ended.aborted) {
        const wanted = new Map(this.#feeds.map((feed) => [keyOf(feed), feed]));
        for (const [key, { drop }] of pulls) if (!wanted.has(key) && pulls.delete(key)) drop.abort();
        for (const [key, feed] of wanted) {
          if (pulls.has(key)) continue;
          const drop = new AbortController();
          const done = pull(context, feed, this.#surveyor.counting(feed, sink), drop.signal).catch((error) =>
            closed.abort(error),
          );
          pulls.set(key, { drop, done });
        }
        await pause(DISCOVER_EVERY_MS, ended);
        if (!ended.aborted) await unlessAborted(ended, this.attach());
      }
      closed.signal.throwIfAborted();
    } catch (error) {
      if (!sink.signal.aborted) throw error;
    } finally {
      for (const { drop } of pulls.values()) drop.abort();
      await Promise.all(pulls.values().map(({ done }) => done));
    }
  }

  ack(replies: string[]): Promise<void> {
    return this.#answer(replies, '+ACK');
  }

  keepAlive(replies: string[]): Promise<void> {
    return this.#answer(replies, '+WPI');
  }

  nack(replies: string[]): Promise<void> {
    return this.#answer(replies, '-NAK');
  }

  measureLag(lost: (loss: MessageLoss) => void): Promise<number> {
    return this.#surveyor.survey(this.#feeds, lost);
  }

  partialOutage(): string | null {
    return this.#refusal;
  }

  warnings(): string[] {
    return this.#warnings;
  }

  close(): Promise<void> {
    return this.#nats.close();
  }

  /** A pull or an ack that isn't permitted gets no answer. The server only tells the connection. */
  async #untilDenied(): Promise<Error | undefined> {
    for await (const status of this.#nats.status()) {
      const denied = status.type === 'error' ? deniedIn(status.error) : undefined;
      if (denied && PULLS_AND_ACKS.test(denied.subject)) return denied;
    }
    return undefined;
  }

  async #answer(replies: string[], word: string): Promise<void> {
    if (replies.length === 0) return;
    const payload = Buffer.from(word);
    for (const reply of replies) this.#nats.publish(reply, payload);
    await this.#nats.flush();
  }
}
