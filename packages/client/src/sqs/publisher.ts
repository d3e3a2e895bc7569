import { setTimeout as sleep } from 'node:timers/promises';
import { parseOrReject } from '@annals/formats';
import { buildQueueName, fullPayloadSchema, MESSAGE_TYPE } from '@annals/formats/audi';
import { MIB } from '@annals/record';
import { GetQueueUrlCommand, SendMessageCommand, type SQSClient } from '@aws-sdk/client-sqs';
import { v7 } from 'uuid';
import { checkMessage } from '../check-message.ts';
import { describeError } from '../describe-error.ts';
import { checkSize, type SizeLimit, toJson } from '../to-json.ts';
import type { AuditLogEventConsumerMessage, AuditLogEventInput } from './contract.ts';
import { HandlerSpy } from './handler-spy.ts';

const SQS_LIMIT: SizeLimit = {
  bytes: MIB,
  errorMessage:
    "The message is larger than SQS' 1 MiB. Split its entities over several events, each with an auditEventId of its own and all with one operationId, or trim their context",
};
const STARTUP_WAIT_MS = 60_000;
const QUEUE_POLL_MS = 1000;

export interface AuditLogEventPublisherDependencies {
  /** The client to send with. The publisher never closes it. */
  sqsClient: SQSClient;
  /** Gets a debug line for each event, and a warning if `init` has to wait for the queue. */
  logger?: { debug(fields: object, text: string): void; warn(fields: object, text: string): void };
  /** Called for each send that fails. `publishAuditEvent` rejects with the same error. */
  errorReporter?: { report(report: { error: Error; context: Record<string, unknown> }): void };
}

export interface AuditLogEventPublisherConfig {
  /**
   * Only `resourcePrefix` is read, which is the prefix of the queue's name. The region, endpoint and credentials come
   * from `sqsClient`.
   */
  aws: { resourcePrefix?: string | undefined } | object;
  /** Outside `production`, the constructor throws if `aws.resourcePrefix` makes an invalid queue name. */
  appEnv: 'production' | 'staging' | 'development';
  /** The name of this service, which becomes the `producer` of each row. */
  producedBy: string;
  /** Turns `handlerSpy` on, and keeps `init` from waiting for the queue. */
  isTest?: boolean | undefined;
}

/** The fields of a message's metadata that you can set for each event. */
export interface AuditLogEventMetadataOverrides {
  /** An id that related messages share. The default is a new UUID v7. */
  correlationId?: string | undefined;
  /** The service in which the action began. The default is `producedBy`. */
  originatedFrom?: string | undefined;
}

/** These options are passed to SQS's `SendMessage` unchanged. */
export interface SQSMessageOptions {
  MessageGroupId?: string | undefined;
  MessageDeduplicationId?: string | undefined;
}

const isQueueMissing = (error: unknown): boolean => error instanceof Error && error.name === 'QueueDoesNotExist';

/**
 * Sends audit events to Annals' SQS queue, as `audit_log.event` messages in the `audi` format. The publisher never
 * creates the queue, because Annals owns it.
 */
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

  /** Lets a test see what has been sent. Reading it throws unless the publisher has `isTest: true`. */
  get handlerSpy(): Omit<HandlerSpy, 'addPublished'> {
    if (!this.#spy) throw new Error('handlerSpy needs a publisher that was made with isTest: true');
    return this.#spy;
  }

  /**
   * Looks the queue up, which otherwise happens at the first event. If Annals hasn't created the queue yet, this waits
   * up to a minute for it, unless `isTest` is set.
   */
  async init(): Promise<void> {
    const { signal } = this.#closing;
    const deadline = performance.now() + (this.#spy ? 0 : STARTUP_WAIT_MS);
    for (let attempt = 1; ; attempt++) {
      try {
        return void (await this.#findQueueUrl());
      } catch (error) {
        if (!isQueueMissing((error as Error).cause) || performance.now() >= deadline) throw error;
        if (attempt === 1) this.#dependencies.logger?.warn({ queue: this.#queueName }, 'Waiting for the audit queue');
        await sleep(QUEUE_POLL_MS, undefined, { signal }).catch(() => Promise.reject(error));
      }
    }
  }

  /**
   * Waits for the sends that are under way, and ends a waiting `init`. It leaves `sqsClient` open, because the client
   * is yours.
   */
  async close(): Promise<void> {
    this.#closing.abort();
    this.#closing = new AbortController();
    await Promise.allSettled(this.#sending);
    this.#queueUrl = null;
  }

  /**
   * Sends one event, and resolves with the whole message once SQS has it. If the send fails, call this again with the
   * same payload: a second copy makes no second row.
   *
   * @throws `Rejected`, before anything is sent, if the event is invalid or its message is over 1 MiB.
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
      // Parsing drops the fields that the format doesn't have, such as a `name` beside a `uuid`.
      payload: parseOrReject(fullPayloadSchema, toJson(payload, SQS_LIMIT), ['payload']),
      metadata: { schemaVersion: '2', producedBy, originatedFrom, correlationId },
    };
    // SQS refuses these two characters, and JSON.stringify leaves them as they are.
    const MessageBody = JSON.stringify(message).replaceAll('\ufffe', '\\ufffe').replaceAll('\uffff', '\\uffff');
    checkMessage('audi', checkSize(MessageBody, SQS_LIMIT));

    const { sqsClient, logger, errorReporter } = this.#dependencies;
    const context = { auditEventId: payload.auditEventId, queue: this.#queueName };
    const sending = this.#findQueueUrl().then((QueueUrl) =>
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

  /** Concurrent callers share one lookup. A lookup that fails isn't cached, so the next caller tries again. */
  #findQueueUrl(): Promise<string> {
    const QueueName = this.#queueName;
    this.#queueUrl ??= this.#dependencies.sqsClient.send(new GetQueueUrlCommand({ QueueName })).then(
      ({ QueueUrl = '' }) => QueueUrl,
      (cause: unknown) => {
        this.#queueUrl = null;
        const why = isQueueMissing(cause)
          ? "it doesn't exist. Annals creates it: check aws.resourcePrefix"
          : describeError(cause);
        throw new Error(`Can't find the queue ${QueueName}: ${why}`, { cause });
      },
    );
    return this.#queueUrl;
  }
}
