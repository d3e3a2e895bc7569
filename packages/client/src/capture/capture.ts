import type { IncomingMessage, ServerResponse } from 'node:http';
import { tableIn } from '../outbox/database.ts';
import { AuditOutboxRepository, type OutboxOptions } from '../outbox/repository.ts';
import { currentScope } from '../scope.ts';
import { Watch } from '../watch.ts';
import { type Emitter, entryOfEvent, listen } from './domain-events.ts';
import { type CaptureOptions, IGNORED_EVENTS, matches } from './options.ts';
import { Recorder } from './recorder.ts';
import { type Exchange, type HostRequest, RequestReader } from './request-reader.ts';
import { Visit } from './visit.ts';

const DEFAULT_BODY_BYTES = 8192;

/** What a host is given: `append` with its own options, and the means to wait for capture. */
export class Audit extends AuditOutboxRepository {
  /** Resolves once all that has been captured so far is in the outbox, or has been reported. */
  readonly flush: () => Promise<void>;

  constructor(options: OutboxOptions, watch: Watch) {
    super(options);
    this.flush = () => watch.flush();
  }
}

/** The core that each framework's hooks call. */
export class Capture<Request extends HostRequest> {
  readonly audit: Audit;
  readonly #watch: Watch;
  readonly #reader: RequestReader<Request>;
  readonly #ofEvents: Recorder | null;
  readonly #ofRequests: Recorder | null;
  readonly #ignoredEvents: readonly string[];
  readonly #mirrored = new Map<Emitter, () => void>();
  readonly #visits = new WeakMap<Request, Visit>();
  /** What ends each audited request that is still being answered. */
  readonly #open = new Set<() => void>();

  /** `prefix` gives what the host puts before every route, which patterns may leave out. */
  constructor(options: CaptureOptions<Request>, prefix: () => string = () => '') {
    const { outbox, maxBodyBytes: maxPayloadBytes = DEFAULT_BODY_BYTES } = options;
    const recorder = (repository: AuditOutboxRepository): Recorder | null =>
      outbox === false ? null : new Recorder(outbox, tableIn(options.outboxSchema), repository, this.#watch);
    this.#watch = new Watch(options);
    this.audit = new Audit(options, this.#watch);
    this.#reader = new RequestReader(options, prefix, this.#watch);
    this.#ofEvents = recorder(this.audit);
    this.#ofRequests = recorder(new AuditOutboxRepository({ ...options, maxPayloadBytes }));
    this.#ignoredEvents = options.ignoreEvents ?? IGNORED_EVENTS;
    if (options.events) this.mirror(options.events);
  }

  mirror(emitter: Emitter): void {
    const recorder = this.#ofEvents;
    if (!recorder || this.#mirrored.has(emitter)) return;
    const stop = listen(emitter, (eventType, payload) => {
      if (this.#ignoredEvents.some((pattern) => matches(pattern, eventType))) return;
      const { context: read, journal, held } = currentScope();
      const context = read();
      const captured = { essentials: { eventType }, details: () => entryOfEvent(eventType, payload, context), context };
      if (held?.isOpen) {
        const text = recorder.serialise(captured);
        if (text !== null) held.entries.push({ table: recorder.table, text });
      } else {
        const write = recorder.write(captured);
        journal?.written(write);
      }
    });
    this.#mirrored.set(emitter, stop);
  }

  /** Call it before anything else sees the request. */
  begin(request: Request, raw: IncomingMessage, response: ServerResponse, route: Exchange<Request>['route']): Visit {
    const reading = this.#reader.read({ request, raw, route });
    const visit = new Visit(reading, raw);
    this.#visits.set(request, visit);
    const recorder = this.#ofRequests;
    if (recorder && reading.isAudited) {
      const end = (): void => {
        if (this.#open.delete(end)) void this.#watch.track(visit.record(response, recorder, this.#watch.timeoutMs));
      };
      this.#open.add(end);
      response.once('finish', end).once('close', end);
    }
    return visit;
  }

  visitOf(request: Request): Visit | undefined {
    return this.#visits.get(request);
  }

  /** Flushes, for a server that has closed: it may have cut requests off without their having heard. */
  drain(): Promise<void> {
    for (const end of this.#open) end();
    return this.#watch.flush();
  }

  async close(): Promise<void> {
    await this.drain();
    for (const stop of this.#mirrored.values()) stop();
    this.#mirrored.clear();
  }
}
