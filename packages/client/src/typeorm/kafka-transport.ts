import { toCanonicalJson } from '@annals/record';
import type { QueryRunner } from 'typeorm';
import { v7 } from 'uuid';
import { type BackgroundWriteOptions, BackgroundWriter } from '../background-writer.ts';
import { checkMessage } from '../check-message.ts';
import { auditContext } from '../context.ts';
import { toJson } from '../to-json.ts';
import type { ChangeMessage, ChangeTransport } from './transport.ts';

const MESSAGE_TYPE = 'EntityAudited';
/** This is half of what a broker accepts in one batch by default. */
const MAX_BATCH_BYTES = 512 * 1024;

/** A connected kafkajs producer. */
export interface KafkaProducer {
  send(record: { topic: string; acks: number; messages: ChangeMessage[] }): Promise<unknown>;
}

export interface KafkaTransportOptions extends BackgroundWriteOptions {
  /**
   * A connected kafkajs producer. With it, each change is published to Kafka after its commit, and nothing is written
   * to the outbox. A crash just after the commit loses the message.
   */
  kafka: KafkaProducer;
  /** The Kafka topic. The default is `EntityAudited`. */
  topic?: string | undefined;
  /** The name of this service, which becomes the `producer` of each row. */
  producer?: string | undefined;
}

/** Sends one batch at a time, which keeps the messages in order. Messages that come meanwhile form the next batch. */
function createBatchSender(kafka: KafkaProducer, topic: string): (message: ChangeMessage) => Promise<unknown> {
  let last: { messages: ChangeMessage[]; bytesLeft: number; sent: Promise<unknown> } = {
    messages: [],
    bytesLeft: 0,
    sent: Promise.resolve(),
  };
  return (message) => {
    const bytes = Buffer.byteLength(message.value);
    if (bytes > last.bytesLeft) {
      const send = (): Promise<unknown> => {
        batch.bytesLeft = 0;
        return kafka.send({ topic, acks: -1, messages: batch.messages });
      };
      const batch: typeof last = { messages: [], bytesLeft: MAX_BATCH_BYTES, sent: last.sent.then(send, send) };
      last = batch;
    }
    last.messages.push(message);
    last.bytesLeft -= bytes;
    return last.sent;
  };
}

/**
 * Buffers each message until its outermost transaction has committed, and then publishes it. A failure to publish can
 * only be reported, because the change can no longer be undone.
 */
export function createKafkaTransport(options: KafkaTransportOptions): ChangeTransport {
  const { kafka, topic = MESSAGE_TYPE, producer } = options;
  const writer = new BackgroundWriter(options);
  const publish = createBatchSender(kafka, topic);
  /** Each connection has a stack of buffers: one for its transaction, and one for each open savepoint. */
  const uncommitted = new WeakMap<QueryRunner, ChangeMessage[][][]>();

  /** Doesn't wait for Kafka, because a Kafka outage would then use up the application's database connections. */
  function send(messages: ChangeMessage[], runner: QueryRunner): void {
    const innermost = uncommitted.get(runner)?.at(-1);
    if (innermost) innermost.push(messages);
    else for (const message of messages) void writer.write(MESSAGE_TYPE, message.value, () => publish(message));
  }

  return {
    buildMessage(change) {
      const { actor, ip = null, requestId } = auditContext();
      const data = { ...change, userId: actor?.id?.toString() ?? null, ip, timestamp: new Date() };
      const metadata = { producedBy: producer, correlationId: requestId };
      const value = toCanonicalJson(toJson({ id: v7(), type: MESSAGE_TYPE, data, metadata }));
      checkMessage('entity-audited', value);
      return { key: change.entityId, value };
    },
    send,
    onTransactionStart: (runner) => void uncommitted.set(runner, [...(uncommitted.get(runner) ?? []), []]),
    flush: () => writer.flush(),
    onTransactionEnd(runner, isCommitted) {
      const messages = uncommitted.get(runner)?.pop()?.flat() ?? [];
      if (isCommitted) send(messages, runner);
    },
  };
}
