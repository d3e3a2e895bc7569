import type { MessageSink, SourceConnection } from '@annals/ingest';
import {
  ChangeMessageVisibilityBatchCommand,
  DeleteMessageBatchCommand,
  GetQueueAttributesCommand,
  ReceiveMessageCommand,
  type SQSClient,
} from '@aws-sdk/client-sqs';
import { inTens } from './in-tens.ts';
import { LONGEST_HIDDEN_MS, type Queue } from './queue.ts';

/** Short, since a stop waits for it: cutting a receive off would hide its messages until their visibility ends. */
const WAIT_SECONDS = 2;
/** What the receives under way may bring in together, going by the size of the last. */
const RECEIVING_BYTES = 16 * 2 ** 20;
/** For a call's way to SQS, with its retries. */
const CALL_MARGIN_MS = 60_000;

export interface AckHandle {
  handle: string;
  receivedAt: number;
  renewedAt: number;
}

export class SqsReader implements SourceConnection<AckHandle> {
  readonly keepAliveMs: number;
  readonly #sqs: SQSClient;
  readonly #queue: Queue;
  readonly #maxPollers: number;

  constructor(sqs: SQSClient, queue: Queue, maxPollers: number) {
    this.#sqs = sqs;
    this.#queue = queue;
    this.#maxPollers = maxPollers;
    this.keepAliveMs = (queue.visibilitySeconds * 1000) / 5;
  }

  /** A receive gives ten messages at most. So each one that gives any starts another poller, and an empty one ends its own. */
  receive(sink: MessageSink<AckHandle>): Promise<void> {
    const done = Promise.withResolvers<void>();
    const errors: unknown[] = [];
    let pollers = 0;

    const poll = async (): Promise<void> => {
      pollers++;
      try {
        while ((await sink.waitForCapacity()) && errors.length === 0) {
          const bytes = await this.#receiveOnce(sink);
          const wanted = bytes === 0 ? 1 : Math.min(Math.ceil(RECEIVING_BYTES / bytes), this.#maxPollers);
          if (pollers > wanted) break;
          if (pollers < wanted) void poll();
        }
      } catch (error) {
        errors.push(error);
      }
      if (--pollers > 0) return;
      if (errors.length > 0) done.reject(errors[0]);
      else done.resolve();
    };
    void poll();
    return done.promise;
  }

  /** SQS may refuse a receipt that has run out. That is no fault: the message comes again, and makes no new row. */
  async ack(receipts: AckHandle[]): Promise<void> {
    const { current = [], expired = [] } = Object.groupBy(receipts, (receipt) =>
      this.#hasExpired(receipt) ? 'expired' : 'current',
    );
    await Promise.all([this.#delete(current), this.#delete(expired).catch(() => {})]);
  }

  async keepAlive(receipts: AckHandle[]): Promise<void> {
    const now = performance.now();
    const due = receipts.filter(({ renewedAt }) => now - renewedAt >= this.keepAliveMs);
    await this.#hide(due, this.#queue.visibilitySeconds);
    for (const receipt of due) receipt.renewedAt = now;
  }

  nack(receipts: AckHandle[]): Promise<void> {
    return this.#hide(receipts, 0);
  }

  /** SQS doesn't tell when its retention drops a message. */
  async measureLag(): Promise<number> {
    const AttributeNames = ['ApproximateNumberOfMessages' as const, 'ApproximateNumberOfMessagesNotVisible' as const];
    const { Attributes } = await this.#sqs.send(
      new GetQueueAttributesCommand({ QueueUrl: this.#queue.url, AttributeNames }),
    );
    return AttributeNames.reduce((sum, name) => sum + Number(Attributes?.[name] ?? 0), 0);
  }

  warnings(): string[] {
    return [];
  }

  /** The client belongs to the source, and outlasts this. */
  async close(): Promise<void> {}

  /** Whether SQS would refuse to hide the message any longer. It then returns to the queue by itself. */
  #hasExpired({ receivedAt }: AckHandle): boolean {
    return performance.now() - receivedAt + this.#queue.visibilitySeconds * 1000 + CALL_MARGIN_MS > LONGEST_HIDDEN_MS;
  }

  #delete(receipts: AckHandle[]): Promise<void> {
    return inTens(
      receipts.map(({ handle }) => handle),
      (Entries) => this.#sqs.send(new DeleteMessageBatchCommand({ QueueUrl: this.#queue.url, Entries })),
    );
  }

  #hide(receipts: AckHandle[], VisibilityTimeout: number): Promise<void> {
    return inTens(
      receipts.filter((receipt) => !this.#hasExpired(receipt)).map(({ handle }) => handle),
      (entries) => {
        const Entries = entries.map((entry) => ({ ...entry, VisibilityTimeout }));
        return this.#sqs.send(new ChangeMessageVisibilityBatchCommand({ QueueUrl: this.#queue.url, Entries }));
      },
    );
  }

  /** Returns how many bytes came. */
  async #receiveOnce(sink: MessageSink<AckHandle>): Promise<number> {
    const { Messages = [] } = await this.#sqs.send(
      new ReceiveMessageCommand({
        QueueUrl: this.#queue.url,
        MaxNumberOfMessages: 10,
        WaitTimeSeconds: WAIT_SECONDS,
        VisibilityTimeout: this.#queue.visibilitySeconds,
        MessageSystemAttributeNames: ['ApproximateReceiveCount', 'SentTimestamp'],
      }),
    );
    const receivedAt = performance.now();
    let bytes = 0;
    for (const { Body = '', MessageId = '', ReceiptHandle = '', Attributes } of Messages) {
      const body = Buffer.from(Body);
      bytes += body.length;
      sink.accept({
        message: { body, brokerTime: Number(Attributes?.SentTimestamp) || undefined },
        address: this.#queue.name,
        position: MessageId,
        attempts: Number(Attributes?.ApproximateReceiveCount ?? 1),
        ackHandle: { handle: ReceiptHandle, receivedAt, renewedAt: receivedAt },
      });
    }
    return bytes;
  }
}
