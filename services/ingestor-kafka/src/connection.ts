import { setImmediate as nextTurn } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { MessageLoss, MessageSink, SourceConnection } from '@annals/ingest';
import { pause, unlessAborted } from '@annals/runtime';
import type { Consumer, MessagesStream } from '@platformatic/kafka';
import { arrivalOf, keyOf, type Offset } from './arrival.ts';
import { closeForGood } from './consumer.ts';
import { max, Progress, type Standing } from './progress.ts';
import { type Layout, layoutOf, standingsOf } from './topics.ts';

const WATCH_EVERY_MS = 2000;

type Messages = MessagesStream<Buffer, Buffer, Buffer, Buffer>;

export class KafkaReader implements SourceConnection<Offset> {
  /** The client's heartbeats keep the partitions. This only repeats a commit that failed. */
  readonly keepAliveMs = 2000;
  readonly #consumer: Consumer;
  readonly #topics: readonly string[];
  readonly #layout: Layout;
  readonly #messages: Messages | null;
  readonly #broken = new AbortController();
  readonly #uncommitted = new Map<string, Offset>();
  readonly #progress = new Map<string, Progress>();
  /** How many were passed to the sink and not acked. */
  #inHand = 0;
  #committing: Promise<void> = Promise.resolve();

  static async open(consumer: Consumer, topics: readonly string[]): Promise<KafkaReader> {
    const layout = await layoutOf(consumer, topics, true);
    // With the client's defaults, it would start at the end and commit what it has only fetched.
    const options = { autocommit: false, mode: 'committed', fallbackMode: 'earliest' } as const;
    const messages = layout.size > 0 ? await consumer.consume({ ...options, topics: [...layout.keys()] }) : null;
    const reader = new KafkaReader(consumer, topics, layout, messages);
    messages?.on('error', (error) => reader.#broken.abort(error));
    consumer.on('error', (error) => reader.#broken.abort(error));
    for (const standing of await standingsOf(consumer, layout)) {
      // Committing where a new partition starts lets a later process see what was dropped meanwhile.
      const { topic, partition, start, committed } = standing;
      reader.#progressOf(standing).committed(committed < 0n ? start : committed);
      if (committed < 0n)
        reader.#uncommitted.set(keyOf(standing), { topic, partition, offset: start, leaderEpoch: -1 });
    }
    await reader.keepAlive().catch(() => {});
    return reader;
  }

  private constructor(consumer: Consumer, topics: readonly string[], layout: Layout, messages: Messages | null) {
    this.#consumer = consumer;
    this.#topics = topics;
    this.#layout = layout;
    this.#messages = messages;
  }

  async receive(sink: MessageSink<Offset>): Promise<void> {
    const ended = AbortSignal.any([sink.signal, this.#broken.signal]);
    this.#read(sink).catch((error) => this.#broken.abort(error));
    try {
      // The client notices neither a new topic nor new partitions. Connecting again does.
      do await pause(WATCH_EVERY_MS, ended);
      while (isDeepStrictEqual(this.#layout, await unlessAborted(ended, layoutOf(this.#consumer, this.#topics, true))));
    } catch (error) {
      if (!sink.signal.aborted) throw error;
    }
  }

  /** Batches are settled in order, so the last offset of each partition ends a settled prefix. */
  ack(offsets: Offset[]): Promise<void> {
    this.#inHand -= offsets.length;
    for (const offset of offsets) this.#uncommitted.set(keyOf(offset), offset);
    return this.keepAlive();
  }

  keepAlive(): Promise<void> {
    const commit = (): Promise<void> => this.#commit();
    this.#committing = this.#committing.then(commit, commit);
    return this.#committing;
  }

  /** What isn't committed goes to whoever gets the partition next. */
  async nack(): Promise<void> {}

  async measureLag(lost: (loss: MessageLoss) => void): Promise<number> {
    const standings = await standingsOf(this.#consumer, this.#layout);
    // After this, no message is half way between the stream and the sink.
    await nextTurn();
    const isDrained = this.#messages?.readableLength === 0 && !this.#messages.destroyed;
    let lag = 0;
    for (const standing of standings) {
      const { topic, partition, start, end, committed } = standing;
      const progress = this.#progressOf(standing);
      progress.committed(committed);
      lag += Number(max(end - max(committed, start), 0n));
      if (!this.#holds(standing)) continue;
      const loss = progress.lossAt(standing, isDrained);
      if (loss) lost(loss);
      if (!isDrained || this.#inHand > 0) continue;
      // All that was fetched is settled. What is left up to there is no message: a transaction's marker, or a loss told above.
      const offset = this.#messages?.offsetsToFetch.get(keyOf(standing)) ?? -1n;
      if (offset > committed) this.#uncommitted.set(keyOf(standing), { topic, partition, offset, leaderEpoch: -1 });
    }
    return lag;
  }

  warnings(): string[] {
    return this.#topics.filter((topic) => !this.#layout.has(topic)).map((topic) => `Topic ${topic} doesn't exist yet`);
  }

  close(): Promise<void> {
    return closeForGood(this.#consumer);
  }

  #progressOf(place: Pick<Standing, 'topic' | 'partition'>): Progress {
    const progress = this.#progress.get(keyOf(place)) ?? new Progress();
    this.#progress.set(keyOf(place), progress);
    return progress;
  }

  #holds({ topic, partition }: Pick<Standing, 'topic' | 'partition'>): boolean {
    return (this.#consumer.assignments ?? []).some(
      (held) => held.topic === topic && held.partitions.includes(partition),
    );
  }

  async #read(sink: MessageSink<Offset>): Promise<void> {
    if (!this.#messages || !(await sink.waitForCapacity())) return;
    for await (const message of this.#messages) {
      this.#progressOf(message).received(message.offset);
      this.#inHand++;
      sink.accept(arrivalOf(message));
      if (!(await sink.waitForCapacity())) return;
    }
    throw new Error('The stream of messages ended');
  }

  async #commit(): Promise<void> {
    const pending = [...this.#uncommitted];
    if (pending.length === 0) return;
    const now = await layoutOf(this.#consumer, [...this.#layout.keys()], false);
    // Another member now answers for a partition that moved, and a re-created topic has other messages at these offsets.
    const isOurs = (offset: Offset): boolean =>
      now.get(offset.topic)?.id === this.#layout.get(offset.topic)?.id && this.#holds(offset);
    const offsets = pending.map(([, offset]) => offset).filter(isOurs);
    if (offsets.length > 0) await this.#consumer.commit({ offsets });
    for (const [key, offset] of pending) if (this.#uncommitted.get(key) === offset) this.#uncommitted.delete(key);
  }
}
