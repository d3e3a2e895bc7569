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

/** Sends one batch at a time, which keeps the order. What comes meanwhile forms the next. */
function senderTo(kafka: KafkaProducer, topic: string): (message: Message) => Promise<unknown> {
  let last: { messages: Message[]; room: number; sent: Promise<unknown> } = {
    messages: [],
    room: 0,
    sent: Promise.resolve(),
  };
  return (message) => {
    const bytes = Buffer.byteLength(message.value);
    if (bytes > last.room) {
      const send = (): Promise<unknown> => {
        batch.room = 0;
        return kafka.send({ topic, acks: -1, messages: batch.messages });
      };
      const batch: typeof last = { messages: [], room: SEND_BYTES, sent: last.sent.then(send, send) };
      last = batch;
    }
    last.messages.push(message);
    last.room -= bytes;
    return last.sent;
  };
}

/** Holds each message until its outermost transaction has committed. By then a failure can only be reported. */
export function toKafka(options: KafkaOptions): Route {
  const { kafka, topic = EVENT, producer } = options;
  const watch = new Watch(options);
  const publish = senderTo(kafka, topic);
  /** For each connection, what its transaction and each of its savepoints hold. */
  const held = new WeakMap<QueryRunner, Message[][][]>();

  /** It doesn't wait for Kafka, whose outage would then use up the host's connections. */
  function send(messages: Message[], runner: QueryRunner): void {
    const innermost = held.get(runner)?.at(-1);
    if (innermost) innermost.push(messages);
    else for (const message of messages) void watch.write(EVENT, message.value, () => publish(message));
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
    flush: () => watch.flush(),
    ended(runner, isKept) {
      const messages = held.get(runner)?.pop()?.flat() ?? [];
      if (isKept) send(messages, runner);
    },
  };
}
