import type { IncomingMessage, ServerResponse } from 'node:http';
import { AuditOutboxRepository } from '../outbox/repository.ts';
import { currentScope } from '../scope.ts';
import { Watch } from '../watch.ts';
import { type Emitter, entryOfEvent, listen } from './domain-events.ts';
import { type CaptureOptions, IGNORED_EVENTS, matches } from './options.ts';
import { Recorder } from './recorder.ts';
import { type Exchange, type HostRequest, RequestReader } from './request-reader.ts';
import { Visit } from './visit.ts';

const DEFAULT_BODY_BYTES = 8192;

/** The core that each framework's hooks call. */
export class Capture<Request extends HostRequest> {
  readonly repository: AuditOutboxRepository;
  readonly #watch: Watch;
  readonly #reader: RequestReader<Request>;
  readonly #ofEvents: Recorder | null;
  readonly #ofRequests: Recorder | null;
  readonly #ignoredEvents: readonly string[];
  readonly #mirrored = new Map<Emitter, () => void>();
  readonly #visits = new WeakMap<Request, Visit>();

  constructor(options: CaptureOptions<Request>) {
    const { outbox, maxBodyBytes: maxPayloadBytes = DEFAULT_BODY_BYTES } = options;
    const recorder = (repository: AuditOutboxRepository): Recorder | null =>
      outbox === false ? null : new Recorder(outbox, repository, this.#watch);
    this.repository = new AuditOutboxRepository(options);
    this.#watch = new Watch(options);
    this.#reader = new RequestReader(options, this.#watch);
    this.#ofEvents = recorder(this.repository);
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
        if (text !== null) held.entries.push(text);
      } else {
        const write = recorder.write(captured);
        journal?.written(write);
      }
    });
    this.#mirrored.set(emitter, stop);
  }

  /** Call it before anything else sees the request. */
  begin(request: Request, raw: IncomingMessage, response: ServerResponse, route: Exchange<Request>['route']): Visit {
    const visit = new Visit(this.#reader.read({ request, raw, route }), this.#ofRequests, this.#watch);
    visit.follow(raw, response);
    this.#visits.set(request, visit);
    return visit;
  }

  visitOf(request: Request): Visit | undefined {
    return this.#visits.get(request);
  }

  /** Resolves once every capture has been written or reported. */
  flush(): Promise<void> {
    return this.#watch.flush();
  }

  async close(): Promise<void> {
    await this.flush();
    for (const stop of this.#mirrored.values()) stop();
    this.#mirrored.clear();
  }
}
