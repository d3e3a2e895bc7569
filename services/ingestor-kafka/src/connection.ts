import { isDeepStrictEqual } from 'node:util';
import type { Connection, Intake } from '@annals/ingest';
import { backoff, pause, unlessAborted } from '@annals/runtime';
import type { Consumer, Message } from '@platformatic/kafka';
import { type Layout, layoutOf } from './topics.ts';

const WATCH_EVERY_MS = 2000;

/** The offset to commit once a message is settled. */
export interface Offset {
  topic: string;
  partition: number;
  offset: bigint;
  leaderEpoch: number;
}

/** A close that fails leaves the consumer in its group, holding partitions that it no longer reads. So it is repeated. */
export async function closeForGood(consumer: Consumer): Promise<void> {
  for (let failures = 1; ; failures++) {
    try {
      return await consumer.close(true);
    } catch {
      await pause(backoff(failures));
    }
  }
}

export class KafkaReader implements Connection<Offset> {
  /** The client's heartbeats keep the partitions. This only repeats a commit that failed. */
  readonly keepAliveMs = 2000;
  readonly #consumer: Consumer;
  readonly #topics: readonly string[];
  readonly #layout: Layout;
  readonly #messages: AsyncIterable<Message> | null;
  readonly #broken = new AbortController();
  readonly #uncommitted = new Map<string, Offset>();
  #committing: Promise<void> = Promise.resolve();

  static async open(consumer: Consumer, topics: readonly string[]): Promise<KafkaReader> {
    const layout = await layoutOf(consumer, topics, true);
    // With the client's defaults, it would start at the end and commit what it has only fetched.
    const options = { autocommit: false, mode: 'committed', fallbackMode: 'earliest' } as const;
    const messages = layout.size > 0 ? await consumer.consume({ ...options, topics: [...layout.keys()] }) : null;
    const reader = new KafkaReader(consumer, topics, layout, messages);
    messages?.on('error', (error) => reader.#broken.abort(error));
    consumer.on('error', (error) => reader.#broken.abort(error));
    return reader;
  }

  private constructor(
    consumer: Consumer,
    topics: readonly string[],
    layout: Layout,
    messages: AsyncIterable<Message> | null,
  ) {
    this.#consumer = consumer;
    this.#topics = topics;
    this.#layout = layout;
    this.#messages = messages;
  }

  async receive(intake: Intake<Offset>): Promise<void> {
    const ended = AbortSignal.any([intake.signal, this.#broken.signal]);
    this.#read(intake).catch((error) => this.#broken.abort(error));
    try {
      // The client notices neither a new topic nor new partitions. Connecting again does.
      do await pause(WATCH_EVERY_MS, ended);
      while (isDeepStrictEqual(this.#layout, await unlessAborted(ended, layoutOf(this.#consumer, this.#topics, true))));
    } catch (error) {
      if (!intake.signal.aborted) throw error;
    }
  }

  /** Batches are settled in order, so the last offset of each partition ends a settled prefix. */
  ack(offsets: Offset[]): Promise<void> {
    for (const offset of offsets) this.#uncommitted.set(`${offset.partition}:${offset.topic}`, offset);
    return this.keepAlive();
  }

  keepAlive(): Promise<void> {
    const commit = (): Promise<void> => this.#commit();
    this.#committing = this.#committing.then(commit, commit);
    return this.#committing;
  }

  /** What isn't committed goes to whoever gets the partition next. */
  async handBack(): Promise<void> {}

  warnings(): string[] {
    return this.#topics.filter((topic) => !this.#layout.has(topic)).map((topic) => `Topic ${topic} doesn't exist yet`);
  }

  close(): Promise<void> {
    return closeForGood(this.#consumer);
  }

  async #read(intake: Intake<Offset>): Promise<void> {
    if (!this.#messages || !(await intake.room())) return;
    for await (const { topic, partition, offset, leaderEpoch, value, timestamp } of this.#messages) {
      intake.accept({
        message: value ? { body: value, brokerTime: Number(timestamp) } : null,
        address: topic,
        position: `${partition}:${offset}`,
        attempts: 1,
        receipt: { topic, partition, offset: offset + 1n, leaderEpoch },
      });
      if (!(await intake.room())) return;
    }
    throw new Error('The stream of messages ended');
  }

  async #commit(): Promise<void> {
    const pending = [...this.#uncommitted];
    if (pending.length === 0) return;
    const now = await layoutOf(this.#consumer, [...this.#layout.keys()], false);
    // Another member now answers for a partition that moved, and a re-created topic has other messages at these offsets.
    const isOurs = ({ topic, partition }: Offset): boolean =>
      now.get(topic)?.id === this.#layout.get(topic)?.id &&
      (this.#consumer.assignments ?? []).some((held) => held.topic === topic && held.partitions.includes(partition));
    const offsets = pending.map(([, offset]) => offset).filter(isOurs);
    if (offsets.length > 0) await this.#consumer.commit({ offsets });
    for (const [key, offset] of pending) if (this.#uncommitted.get(key) === offset) this.#uncommitted.delete(key);
  }
}
