import type { IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { inScope, type Journal, type Scope } from '../scope.ts';
import type { Recorder } from './recorder.ts';
import type { Reading } from './request-reader.ts';

const LOOK_EVERY_MS = 50;

/**
 * One request, from its first hook until its events, or else its own row, are in the outbox. It never holds the answer
 * back: frameworks take an answer that hasn't left for one not yet given, and would go on past a refusal.
 */
export class Visit implements Journal {
  readonly #reading: Reading;
  readonly #scope: Scope;
  #hasWritten = Promise.resolve(false);
  #hasWrittenInTransaction = false;

  constructor(reading: Reading, request: IncomingMessage) {
    this.#reading = reading;
    this.#scope = { context: () => reading.context(), journal: reading.isAudited ? this : undefined };
    // An upload is handled in the stream's events, which would otherwise come in the context of the socket.
    const emit = request.emit.bind(request);
    request.emit = (name: string, ...values: unknown[]) => this.run(() => emit(name, ...values));
  }

  run<T>(work: () => T): T {
    return inScope(this.#scope, work);
  }

  runHandler<T>(handler: () => T): T {
    this.#reading.freeze();
    return this.run(handler);
  }

  written(write: Promise<boolean>): void {
    this.#hasWritten = this.#hasWritten.then((before) => before || write);
  }

  writtenInTransaction(): void {
    this.#hasWrittenInTransaction = true;
  }

  /** Writes the request's own row, if it needs one. It never rejects. */
  async record(response: ServerResponse, recorder: Recorder, graceMs: number): Promise<void> {
    const hasAnswered = (): boolean => response.headersSent || response.writableEnded;
    // A handler goes on when its client has gone, and nothing tells when it ends.
    const deadline = performance.now() + graceMs;
    while (!hasAnswered() && performance.now() < deadline) await sleep(LOOK_EVERY_MS);

    const statusCode = hasAnswered() && response.statusCode < 600 ? response.statusCode : undefined;
    // A request that failed may have rolled its transaction back.
    const isCommitted = this.#hasWrittenInTransaction && statusCode !== undefined && statusCode < 400;
    if (isCommitted || (await this.#hasWritten)) return;
    const context = this.#reading.context(statusCode === 401 || statusCode === 403);
    await recorder.write({
      essentials: { eventType: `http.${context.method?.toLowerCase()}`, statusCode },
      details: () => ({ payload: this.#reading.payload() }),
      context,
    });
  }
}
