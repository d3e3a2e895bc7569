import { randomBytes } from 'node:crypto';
import type { MessageSink } from '@annals/ingest';
import { Outage, pause, type Settings } from '@annals/runtime';
import { type Consumer, ListOffsetTimestamps } from '@platformatic/kafka';
import { arrivalOf, keyOf } from './arrival.ts';
import { newConsumer } from './consumer.ts';
import { layoutOf } from './topics.ts';

const LOOK_EVERY_MS = 20;
/** The client goes on trying a partition that has no leader, and says nothing. */
const STALLED_MS = 60_000;

interface Span {
  topic: string;
  partition: number;
  start: bigint;
  offset: bigint;
  end: bigint;
}

async function spansFrom(consumer: Consumer, topics: string[], from: number): Promise<Span[]> {
  const starts = await consumer.listOffsets({ topics, timestamp: ListOffsetTimestamps.EARLIEST });
  const ends = await consumer.listOffsets({ topics, timestamp: ListOffsetTimestamps.LATEST });
  const firsts = await consumer.listOffsets({ topics, timestamp: BigInt(Math.max(from, 0)) });
  return topics.flatMap((topic) =>
    (ends.get(topic) ?? []).map((end, partition) => {
      const first = firsts.get(topic)?.[partition] ?? -1n;
      return { topic, partition, start: starts.get(topic)?.[partition] ?? 0n, offset: first < 0n ? end : first, end };
    }),
  );
}

async function readSpans(
  consumer: Consumer,
  topics: string[],
  spans: Span[],
  sink: MessageSink<unknown>,
): Promise<void> {
  const offsets = spans.map(({ topic, partition, offset }) => ({ topic, partition, offset }));
  const messages = await consumer.consume({ topics, offsets, mode: 'manual', autocommit: false });
  const broken = new AbortController();
  messages.on('error', (error) => broken.abort(error));
  consumer.on('error', (error) => broken.abort(error));
  // The client fetches nothing until its stream has a listener.
  messages.on('readable', () => {});
  const unfinished = new Map(spans.filter(({ offset, end }) => offset < end).map((span) => [keyOf(span), span]));
  // The last offsets may hold no message, but a transaction's marker. Then the end shows only in how far it has fetched.
  const isFetched = (span: Span): boolean => (messages.offsetsToFetch.get(keyOf(span)) ?? -1n) >= span.end;
  let left = Number.POSITIVE_INFINITY;
  for (let lastAt = performance.now(); unfinished.size > 0 && left > 0 && (await sink.waitForCapacity()); ) {
    const message = messages.read();
    const span = message && unfinished.get(keyOf(message));
    if (message) left--;
    if (span) {
      if (message.offset < span.end) sink.accept(arrivalOf(message));
      if (message.offset >= span.end - 1n) unfinished.delete(keyOf(span));
      lastAt = performance.now();
    } else if (performance.now() - lastAt > STALLED_MS) {
      throw new Outage('Kafka stopped giving messages. Run this again');
    } else if (left === Number.POSITIVE_INFINITY && unfinished.values().every(isFetched)) {
      // After this, what had been fetched by then has reached the stream.
      await pause(LOOK_EVERY_MS);
      left = messages.readableLength;
    } else if (!message) {
      await pause(LOOK_EVERY_MS);
    }
    broken.signal.throwIfAborted();
  }
}

/** Reads in a group of its own, which commits nothing and so leaves no trace. */
export async function rereadKafka(settings: Settings, from: number, sink: MessageSink<unknown>): Promise<string[]> {
  const { ANNALS_KAFKA_TOPICS: wanted, ANNALS_KAFKA_GROUP: group } = settings;
  const consumer = newConsumer(settings, `${group}-rewind-${randomBytes(4).toString('hex')}`);
  try {
    const topics = [...(await layoutOf(consumer, wanted, true)).keys()];
    if (topics.length === 0) throw new Outage('No topic of ANNALS_KAFKA_TOPICS exists');
    const spans = await spansFrom(consumer, topics, from);
    if (spans.some(({ offset, end }) => offset < end)) await readSpans(consumer, topics, spans, sink);
    return [
      ...wanted.filter((topic) => !topics.includes(topic)).map((topic) => `Topic ${topic} doesn't exist`),
      ...spans
        .filter(({ start, offset }) => start > 0n && offset === start)
        .map(
          ({ topic, partition, start }) => `Partition ${partition} of ${topic} has dropped all before offset ${start}`,
        ),
    ];
  } finally {
    await consumer.close(true).catch(() => {});
  }
}
