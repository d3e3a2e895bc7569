import { canonical } from '@annals/record';
import type { QueryRunner } from 'typeorm';
import { v7 } from 'uuid';
import { checked } from '../checked.ts';
import { auditContext } from '../context.ts';
import { toJson } from '../to-json.ts';
import { Watch, type WatchOptions } from '../watch.ts';
import type { Message, Route } from './route.ts';

const EVENT = 'EntityAudited';
/** Half of what a broker takes in one batch by default. */
const SEND_BYTES = 512 * 1024;

/** A connected kafkajs producer. */
export interface KafkaProducer {
  send(record: { topic: string; acks: number; messages: Message[] }): Promise<unknown>;
}

export interface KafkaOptions extends WatchOptions {
  kafka: KafkaProducer;
  /** `EntityAudited` unless set. */
  topic?: string | undefined;
  producer?: string | undefined;
}

function* sendsOf(messages: readonly Message[]): Generator<Message[]> {
  let send: Message[] = [];
  let bytes = 0;
  for (const message of messages) {
    const size = Buffer.byteLength(message.value);
    if (send.length > 0 && bytes + size > SEND_BYTES) {
      yield send;
      send = [];
      bytes = 0;
    }
    send.push(message);
    bytes += size;
  }
  if (send.length > 0) yield send;
}

/** Holds each message until its outermost transaction has committed. By then a failure can only be reported. */
export function toKafka(options: KafkaOptions): Route {
  const { kafka, topic = EVENT, producer } = options;
  const watch = new Watch(options);
  /** For each connection, what its transaction and each of its savepoints hold. */
  const held = new WeakMap<QueryRunner, Message[][][]>();

  async function send(messages: Message[], runner: QueryRunner): Promise<void> {
    const innermost = held.get(runner)?.at(-1);
    if (innermost) return void innermost.push(messages);
    // Each send waits for the one before, which keeps the order, and all are timed from now.
    let turn: Promise<unknown> = Promise.resolve();
    const writes = Array.from(sendsOf(messages), (some) => {
      const sending = turn.then(() => kafka.send({ topic, acks: -1, messages: some }));
      turn = sending.catch(() => {});
      const values = some.map(({ value }) => value);
      return watch.write(EVENT, values, () => sending);
    });
    await Promise.all(writes);
  }

  return {
    messageOf(change) {
      const { actor, ip = null, requestId } = auditContext();
      const data = { ...change, userId: actor?.id?.toString() ?? null, ip, timestamp: new Date() };
      const metadata = { producedBy: producer, correlationId: requestId };
      const value = canonical(toJson({ id: v7(), type: EVENT, data, metadata }));
      checked('entity-audited', value);
      return { key: change.entityId, value };
    },
    send,
    began: (runner) => void held.set(runner, [...(held.get(runner) ?? []), []]),
    async ended(runner, isKept) {
      const messages = held.get(runner)?.pop()?.flat() ?? [];
      if (isKept) await send(messages, runner);
    },
  };
}
