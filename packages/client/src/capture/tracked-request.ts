import type { IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { type AuditScope, type EventWriteObserver, runInScope } from '../scope.ts';
import type { Recorder } from './recorder.ts';
import type { RequestView } from './request-reader.ts';

const ANSWER_POLL_MS = 50;

/**
 * Follows one request from its first hook until its events, or else its own `http.*` row, are in the outbox.
 *
 * It never delays the answer. Frameworks treat an answer that hasn't been sent as not yet given, so they would go on to
 * run the handler of a refused request.
 */
export class TrackedRequest implements EventWriteObserver {
  readonly #view: RequestView;
  readonly #scope: AuditScope;
  #hasWritten = Promise.resolve(false);
  #hasWrittenInTransaction = false;

  constructor(view: RequestView, request: IncomingMessage) {
    this.#view = view;
    this.#scope = { context: () => view.context(), observer: view.isAudited ? this : undefined };
    // An upload is handled in the request stream's events, which would otherwise run in the socket's context.
    const emit = request.emit.bind(request);
    request.emit = (name: string, ...values: unknown[]) => this.run(() => emit(name, ...values));
  }

  run<T>(work: () => T): T {
    return runInScope(this.#scope, work);
  }

  runHandler<T>(handler: () => T): T {
    this.#view.freeze();
    return this.run(handler);
  }

  onWrite(write: Promise<boolean>): void {
    this.#hasWritten = this.#hasWritten.then((before) => before || write);
  }

  onWriteInTransaction(): void {
    this.#hasWrittenInTransaction = true;
  }

  /** Writes the request's `http.*` row, unless one of its events was recorded. It never rejects. */
  async record(response: ServerResponse, recorder: Recorder, graceMs: number): Promise<void> {
    const hasAnswered = (): boolean => response.headersSent || response.writableEnded;
    // A handler keeps running after its client has gone, and no event says when it ends. So we poll for its answer.
    const deadline = performance.now() + graceMs;
    while (!hasAnswered() && performance.now() < deadline) await sleep(ANSWER_POLL_MS);

    const statusCode = hasAnswered() && response.statusCode < 600 ? response.statusCode : undefined;
    // A request that failed may have rolled its transaction back.
    const isCommitted = this.#hasWrittenInTransaction && statusCode !== undefined && statusCode < 400;
    if (isCommitted || (await this.#hasWritten)) return;
    const context = this.#view.context(statusCode === 401 || statusCode === 403);
    await recorder.write({
      essentials: { eventType: `http.${context.method?.toLowerCase()}`, statusCode },
      details: () => ({ payload: this.#view.payload() }),
      context,
    });
  }
}
