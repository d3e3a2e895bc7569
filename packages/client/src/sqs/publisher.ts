import { setTimeout as sleep } from 'node:timers/promises';
import { parseOrReject } from '@annals/formats';
import { buildQueueName, fullPayloadSchema, MESSAGE_TYPE } from '@annals/formats/audi';
import { MIB } from '@annals/record';
import { GetQueueUrlCommand, SendMessageCommand, type SQSClient } from '@aws-sdk/client-sqs';
import { v7 } from 'uuid';
import { checked } from '../checked.ts';
import { checkSize, type SizeLimit, toJson } from '../to-json.ts';
import { sentenceOf } from '../watch.ts';
import type { AuditLogEventConsumerMessage, AuditLogEventInput } from './contract.ts';
import { HandlerSpy } from './handler-spy.ts';

const SQS_LIMIT: SizeLimit = {
  bytes: MIB,
  sentence:
    "The message is larger than SQS' 1 MiB. Split its entities over several events, each with an auditEventId of its own and all with one operationId, or trim their context",
};
const STARTUP_WAIT_MS = 60_000;
const LOOK_EVERY_MS = 1000;

export interface AuditLogEventPublisherDependencies {
  sqsClient: SQSClient;
  logger?: { debug(fields: object, text: string): void; warn(fields: object, text: string): void };
  /** Told of each failed send, which also rejects. */
  errorReporter?: { report(report: { error: Error; context: Record<string, unknown> }): void };
}

export interface AuditLogEventPublisherConfig {
  /** Only `resourcePrefix` is read. The region, endpoint and credentials are those of `sqsClient`. */
  aws: { resourcePrefix?: string | undefined } | object;
  appEnv: 'production' | 'staging' | 'development';
  /** The name of this service. */
  producedBy: string;
  /** Turns `handlerSpy` on, and keeps `init` from waiting for the queue. */
  isTest?: boolean | undefined;
}

export interface AuditLogEventMetadataOverrides {
  correlationId?: string | undefined;
  originatedFrom?: string | undefined;
}

export interface SQSMessageOptions {
  MessageGroupId?: string | undefined;
  MessageDeduplicationId?: string | undefined;
}

const isMissing = (error: unknown): boolean => error instanceof Error && error.name === 'QueueDoesNotExist';

/** Sends `audit_log.event` commands to the queue that Annals owns. */
export class AuditLogEventPublisher {
  readonly #dependencies: AuditLogEventPublisherDependencies;
  readonly #producedBy: string;
  readonly #queueName: string;
  readonly #spy: HandlerSpy | null;
  readonly #sending = new Set<Promise<unknown>>();
  #queueUrl: Promise<string> | null = null;
  #closing = new AbortController();

  constructor(dependencies: AuditLogEventPublisherDependencies, config: AuditLogEventPublisherConfig) {
    const { aws, appEnv, producedBy, isTest } = config;
    this.#dependencies = dependencies;
    this.#producedBy = producedBy;
    this.#queueName = buildQueueName('resourcePrefix' in aws ? aws.resourcePrefix : undefined);
    this.#spy = isTest ? new HandlerSpy() : null;
    if (!producedBy) throw new TypeError('producedBy must name this service');
    if (appEnv !== 'production' && !/^[\w-]{1,80}$/.test(this.#queueName)) {
      throw new TypeError('aws.resourcePrefix must be up to 57 letters, digits, _ and -');
    }
  }

  get handlerSpy(): Omit<HandlerSpy, 'addPublished'> {
    if (!this.#spy) throw new Error('handlerSpy needs a publisher that was made with isTest: true');
    return this.#spy;
  }

  /** Finds the queue now, and not at the first event. It waits a minute for one that Annals has yet to create. */
  async init(): Promise<void> {
    const { signal } = this.#closing;
    const deadline = performance.now() + (this.#spy ? 0 : STARTUP_WAIT_MS);
    for (let looks = 1; ; looks++) {
      try {
        return void (await this.#locate());
      } catch (error) {
        if (!isMissing((error as Error).cause) || performance.now() >= deadline) throw error;
        if (looks === 1) this.#dependencies.logger?.warn({ queue: this.#queueName }, 'Waiting for the audit queue');
        await sleep(LOOK_EVERY_MS, undefined, { signal }).catch(() => Promise.reject(error));
      }
    }
  }

  /** Waits for the sends under way. The client stays open, since it is the host's. */
  async close(): Promise<void> {
    this.#closing.abort();
    this.#closing = new AbortController();
    await Promise.allSettled(this.#sending);
    this.#queueUrl = null;
  }

  /**
   * Resolves with the message once SQS has it. An invalid event is `Rejected` before anything is sent. After any other
   * failure, call it again with the same payload: that makes no second row.
   */
  async publishAuditEvent(
    payload: AuditLogEventInput,
    overrides: AuditLogEventMetadataOverrides = {},
    { MessageGroupId, MessageDeduplicationId }: SQSMessageOptions = {},
  ): Promise<AuditLogEventConsumerMessage> {
    const producedBy = this.#producedBy;
    const { correlationId = v7(), originatedFrom = producedBy } = overrides;
    const message: AuditLogEventConsumerMessage = {
      id: v7(),
      timestamp: new Date().toISOString(),
      type: MESSAGE_TYPE,
      // This drops the fields that the contract doesn't have, such as a name beside a `uuid`.
      payload: parseOrReject(fullPayloadSchema, toJson(payload, SQS_LIMIT), ['payload']),
      metadata: { schemaVersion: '2', producedBy, originatedFrom, correlationId },
    };
    // SQS refuses these two characters, and JSON.stringify leaves them as they are.
    const MessageBody = JSON.stringify(message).replaceAll('\ufffe', '\\ufffe').replaceAll('\uffff', '\\uffff');
    checked('audi', checkSize(MessageBody, SQS_LIMIT));

    const { sqsClient, logger, errorReporter } = this.#dependencies;
    const context = { auditEventId: payload.auditEventId, queue: this.#queueName };
    const sending = this.#locate().then((QueueUrl) =>
      sqsClient.send(new SendMessageCommand({ QueueUrl, MessageBody, MessageGroupId, MessageDeduplicationId })),
    );
    this.#sending.add(sending);
    try {
      await sending;
    } catch (error) {
      errorReporter?.report({ error: error as Error, context });
      throw error;
    } finally {
      this.#sending.delete(sending);
    }
    logger?.debug(context, 'Published audit log event');
    this.#spy?.addPublished(message);
    return message;
  }

  /** Callers share one lookup, and one that failed isn't kept. */
  #locate(): Promise<string> {
    const QueueName = this.#queueName;
    this.#queueUrl ??= this.#dependencies.sqsClient.send(new GetQueueUrlCommand({ QueueName })).then(
      ({ QueueUrl = '' }) => QueueUrl,
      (cause: unknown) => {
        this.#queueUrl = null;
        const why = isMissing(cause)
          ? "it doesn't exist. Annals creates it: check aws.resourcePrefix"
          : sentenceOf(cause);
        throw new Error(`Can't find the queue ${QueueName}: ${why}`, { cause });
      },
    );
    return this.#queueUrl;
  }
}
