import { randomBytes } from 'node:crypto';
import type { Intake } from '@annals/ingest';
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

async function readSpans(consumer: Consumer, topics: string[], spans: Span[], intake: Intake<unknown>): Promise<void> {
  const offsets = spans.map(({ topic, partition, offset }) => ({ topic, partition, offset }));
  const messages = await consumer.consume({ topics, offsets, mode: 'manual', autocommit: false });
  const broken = new AbortController();
  messages.on('error', (error) => broken.abort(error));
  consumer.on('error', (error) => broken.abort(error));
  // The client fetches nothing until its stream has a listener.
  messages.on('readable', () => {});
  // The last offsets may hold no message, but a transaction's marker. So the end shows only in how far it has fetched.
  const isFetched = (span: Span): boolean => (messages.offsetsToFetch.get(keyOf(span)) ?? -1n) >= span.end;
  const ends = new Map(spans.map((span) => [keyOf(span), span.end]));
  for (let lastAt = performance.now(); await intake.room(); ) {
    broken.signal.throwIfAborted();
    const message = messages.read();
    if (message) {
      if (message.offset < (ends.get(keyOf(message)) ?? 0n)) intake.accept(arrivalOf(message));
      lastAt = performance.now();
      continue;
    }
    const isAllFetched = spans.every(isFetched);
    if (performance.now() - lastAt > STALLED_MS) throw new Outage('Kafka stopped giving messages. Run this again');
    // After this, what had been fetched by then has reached the stream.
    await pause(LOOK_EVERY_MS);
    if (isAllFetched && messages.readableLength === 0 && !messages.destroyed) return;
  }
}

/** Reads in a group of its own, which commits nothing and so leaves no trace. */
export async function rereadKafka(settings: Settings, from: number, intake: Intake<unknown>): Promise<string[]> {
  const { ANNALS_KAFKA_TOPICS: wanted, ANNALS_KAFKA_GROUP: group } = settings;
  const consumer = newConsumer(settings, `${group}-rewind-${randomBytes(4).toString('hex')}`);
  try {
    const topics = [...(await layoutOf(consumer, wanted, true)).keys()];
    const spans = topics.length > 0 ? await spansFrom(consumer, topics, from) : [];
    if (spans.some(({ offset, end }) => offset < end)) await readSpans(consumer, topics, spans, intake);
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
