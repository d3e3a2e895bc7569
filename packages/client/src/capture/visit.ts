import type { IncomingMessage, ServerResponse } from 'node:http';
import { inScope, type Journal, type Scope } from '../scope.ts';
import type { Watch } from '../watch.ts';
import type { Recorder } from './recorder.ts';
import type { Reading } from './request-reader.ts';

/** One request, from its first hook until its events, or else its own row, are in the outbox. */
export class Visit implements Journal {
  readonly #reading: Reading;
  readonly #recorder: Recorder | null;
  readonly #watch: Watch;
  readonly #scope: Scope;
  readonly #writes: Promise<boolean>[] = [];
  #hasWrittenInTransaction = false;
  #finished: Promise<void> | null = null;
  #onFinish: (() => void) | undefined;

  constructor(reading: Reading, recorder: Recorder | null, watch: Watch) {
    this.#reading = reading;
    this.#recorder = reading.isAudited ? recorder : null;
    this.#watch = watch;
    this.#scope = { context: () => reading.context(), journal: this };
  }

  run<T>(work: () => T): T {
    return inScope(this.#scope, work);
  }

  follow(request: IncomingMessage, response: ServerResponse): void {
    // A body parser goes on from the stream's events, which would otherwise come in the context of the socket.
    const emit = request.emit.bind(request);
    request.emit = (name: string, ...values: unknown[]) => this.run(() => emit(name, ...values));
    if (!this.#recorder) return;
    response.once('close', () => {
      if (response.headersSent) void this.finish(response.statusCode);
      else if (!this.#finished) this.#outlastHangUp();
    });
  }

  written(write: Promise<boolean>): void {
    if (!this.#finished) this.#writes.push(write);
  }

  writtenInTransaction(): void {
    this.#hasWrittenInTransaction = true;
  }

  /** Whether the answer has anything to wait for. */
  get isOwing(): boolean {
    return this.#recorder !== null || this.#writes.length > 0;
  }

  /** Await it before answering. Only the first call counts, and it never rejects. */
  finish(statusCode: number | undefined): Promise<void> {
    this.#finished ??= this.#watch.track(this.#record(statusCode));
    this.#onFinish?.();
    return this.#finished;
  }

  async #record(status: number | undefined): Promise<void> {
    const statusCode = status !== undefined && status < 600 ? status : undefined;
    const context = this.#recorder && this.#reading.context(statusCode === 401 || statusCode === 403);
    // A request that failed may have rolled its transaction back.
    const isCommitted = this.#hasWrittenInTransaction && statusCode !== undefined && statusCode < 400;
    const hasEvent = (await Promise.all(this.#writes)).includes(true) || isCommitted;
    if (hasEvent || !context) return;
    await this.#recorder?.write({
      essentials: { eventType: `http.${context.method?.toLowerCase()}`, statusCode },
      details: () => ({ payload: this.#reading.payload() }),
      context,
    });
  }

  /** The handler goes on when its client has gone, so it gets some time to end. It may never say that it has. */
  #outlastHangUp(): void {
    const finished = Promise.withResolvers<void>();
    const timer = setTimeout(() => void this.finish(undefined), this.#watch.waitMs);
    this.#onFinish = () => {
      clearTimeout(timer);
      finished.resolve();
    };
    void this.#watch.track(finished.promise);
  }
}
