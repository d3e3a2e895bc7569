import type { IncomingMessage, ServerResponse } from 'node:http';
import { BackgroundWriter } from '../background-writer.ts';
import { quoteOutboxTable } from '../outbox/database.ts';
import { AuditOutboxRepository, type OutboxOptions } from '../outbox/repository.ts';
import { currentScope } from '../scope.ts';
import { buildEventEntry, type Emitter, listen } from './domain-events.ts';
import { type CaptureOptions, IGNORED_EVENTS, matches } from './options.ts';
import { Recorder } from './recorder.ts';
import { type HostRequest, type IncomingRequest, RequestReader } from './request-reader.ts';
import { TrackedRequest } from './tracked-request.ts';

const DEFAULT_BODY_BYTES = 8192;

/**
 * Lets your own code append entries with the options that you gave to capture, and wait for capture's writes. It is
 * `app.audit` in Fastify, and a provider in NestJS.
 */
export class Audit extends AuditOutboxRepository {
  /**
   * Resolves once everything that has been captured so far is in the outbox, or has been reported to `onError`. Use it
   * in a test, or where the process is frozen after each answer.
   */
  readonly flush: () => Promise<void>;

  constructor(options: OutboxOptions, writer: BackgroundWriter) {
    super(options);
    this.flush = () => writer.flush();
  }
}

/** Captures domain events and requests for any framework. Each framework's hooks call this class. */
export class Capture<Request extends HostRequest> {
  readonly audit: Audit;
  readonly #writer: BackgroundWriter;
  readonly #reader: RequestReader<Request>;
  readonly #eventRecorder: Recorder | null;
  readonly #requestRecorder: Recorder | null;
  readonly #ignoredEvents: readonly string[];
  readonly #mirrored = new Map<Emitter, () => void>();
  readonly #requests = new WeakMap<Request, TrackedRequest>();
  /** Holds one function for each audited request that is still being answered. Calling it records the request. */
  readonly #unfinished = new Set<() => void>();

  /** `prefix` returns the application's global route prefix, which path patterns may leave out. */
  constructor(options: CaptureOptions<Request>, prefix: () => string = () => '') {
    const { outbox, maxBodyBytes: maxPayloadBytes = DEFAULT_BODY_BYTES } = options;
    const createRecorder = (repository: AuditOutboxRepository): Recorder | null =>
      outbox === false ? null : new Recorder(outbox, quoteOutboxTable(options.outboxSchema), repository, this.#writer);
    this.#writer = new BackgroundWriter(options);
    this.audit = new Audit(options, this.#writer);
    this.#reader = new RequestReader(options, prefix, this.#writer);
    this.#eventRecorder = createRecorder(this.audit);
    this.#requestRecorder = createRecorder(new AuditOutboxRepository({ ...options, maxPayloadBytes }));
    this.#ignoredEvents = options.ignoreEvents ?? IGNORED_EVENTS;
    if (options.events) this.mirror(options.events);
  }

  /** Writes an entry for each event that the emitter emits, until `close` is called. */
  mirror(emitter: Emitter): void {
    const recorder = this.#eventRecorder;
    if (!recorder || this.#mirrored.has(emitter)) return;
    const stop = listen(emitter, (eventType, payload) => {
      if (this.#ignoredEvents.some((pattern) => matches(pattern, eventType))) return;
      const { context: readContext, observer, transaction } = currentScope();
      const context = readContext();
      const captured = {
        essentials: { eventType },
        details: () => buildEventEntry(eventType, payload, context),
        context,
      };
      if (transaction?.isOpen) {
        const text = recorder.serialise(captured);
        if (text !== null) transaction.entries.push({ table: recorder.table, text });
      } else {
        const write = recorder.write(captured);
        observer?.onWrite(write);
      }
    });
    this.#mirrored.set(emitter, stop);
  }

  /** Starts tracking a request. Call it before any other middleware or hook sees the request. */
  begin(
    request: Request,
    raw: IncomingMessage,
    response: ServerResponse,
    route: IncomingRequest<Request>['route'],
  ): TrackedRequest {
    const view = this.#reader.read({ request, raw, route });
    const tracked = new TrackedRequest(view, raw);
    this.#requests.set(request, tracked);
    const recorder = this.#requestRecorder;
    if (recorder && view.isAudited) {
      const end = (): void => {
        if (this.#unfinished.delete(end))
          void this.#writer.track(tracked.record(response, recorder, this.#writer.timeoutMs));
      };
      this.#unfinished.add(end);
      response.once('finish', end).once('close', end);
    }
    return tracked;
  }

  findRequest(request: Request): TrackedRequest | undefined {
    return this.#requests.get(request);
  }

  /**
   * Records every unfinished request, and then flushes. Call it once the server has closed, because the server may have
   * cut off requests whose `close` event hasn't fired yet.
   */
  drain(): Promise<void> {
    for (const end of this.#unfinished) end();
    return this.#writer.flush();
  }

  async close(): Promise<void> {
    await this.drain();
    for (const stop of this.#mirrored.values()) stop();
    this.#mirrored.clear();
  }
}
