// Reads the body of a request within the process's memory budget.
import { on } from 'node:events';
import { finished } from 'node:stream/promises';
import type { BudgetLease } from '@annals/runtime';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { type MemoryBudget, UNBUDGETED_BYTES } from './memory-budget.ts';
import { Problem } from './problem.ts';
import { ThroughputMonitor } from './throughput-monitor.ts';

/** The name of the Fastify decorator that holds a server's `MemoryBudget` for requests. */
export const REQUEST_BUDGET = 'requestBudget';

export interface ReadBodyOptions {
  /** The party whose share of the budget the body uses. See `getFairShareKey`. */
  party: string;
  /** The most bytes that the body may have. */
  limit: number;
  /** How many bytes of the budget each byte of the body uses. The default is 1. */
  weight?: number;
  /** Aborts if the client disconnects. */
  signal: AbortSignal;
}

/** Dispose of the body when you have finished with it. For a large body, that releases its lease and empties `bytes`. */
export interface RequestBody extends Disposable {
  bytes: Buffer;
}

function tooLargeProblem(limit: number): Problem {
  const kibibytes = limit / 1024;
  return new Problem(
    413,
    `The body is larger than ${kibibytes < 1024 ? `${kibibytes} KiB` : `${kibibytes / 1024} MiB`}`,
  );
}

const tooSlowProblem = (): Problem =>
  new Problem(503, 'The body arrived too slowly while other requests waited. Send it again, or in smaller parts');

/** Stops Fastify from reading the bodies of this scope's routes, whatever their type, so that `readBody` can. */
export function leaveBodiesUnread(scope: FastifyInstance): void {
  scope.removeAllContentTypeParsers();
  scope.addContentTypeParser('*', (_request, _stream, done) => done(null));
}

/**
 * Reads the first `UNBUDGETED_BYTES` of a body without a lease, and the rest once the budget has room for the whole body.
 * A client that stalls within those first bytes therefore holds none of the budget. A body of unknown length counts as
 * `limit` bytes until it has ended.
 */
export async function readBody(request: FastifyRequest, options: ReadBodyOptions): Promise<RequestBody> {
  const { party, limit, weight = 1 } = options;
  const { raw, headers, server } = request;
  const maxBytes = Number(headers['content-length'] ?? limit);
  if (maxBytes > limit) throw tooLargeProblem(limit);

  const slowClient = new AbortController();
  const signal = AbortSignal.any([options.signal, slowClient.signal]);
  using resources = new DisposableStack();
  using whileReading = new DisposableStack();
  let buffer = Buffer.allocUnsafe(Math.min(maxBytes, UNBUDGETED_BYTES));
  let length = 0;
  let lease: BudgetLease | undefined;
  let throughput: ThroughputMonitor | undefined;
  try {
    const chunks = on(raw, 'data', { signal, close: ['end'], highWaterMark: 1 }) as AsyncIterable<[Buffer]>;
    for await (const [chunk] of chunks) {
      if (length + chunk.length > limit) throw tooLargeProblem(limit);
      if (length + chunk.length > buffer.length) {
        const budget = server.getDecorator<MemoryBudget>(REQUEST_BUDGET);
        lease = resources.use(await budget.take(party, maxBytes * weight, signal));
        throughput = whileReading.use(
          new ThroughputMonitor(() => throughput?.isSlow && lease?.isWanted() && slowClient.abort(tooSlowProblem())),
        );
        const whole = Buffer.allocUnsafeSlow(maxBytes);
        // Detaching frees the memory along with the lease. The garbage collector wouldn't free it before the next body is read.
        resources.defer(() => whole.buffer.transfer(0));
        buffer.copy(whole, 0, 0, length);
        buffer = whole;
      }
      length += chunk.copy(buffer, length);
      throughput?.addBytes(chunk.length);
    }
  } catch (error) {
    // Many clients read no response until they have sent everything, so we read and discard the rest of the body.
    raw.resume();
    // We wait for the body to end, or a client that sent `Connection: close` would see a broken pipe instead of the 503.
    if (!lease && error instanceof Problem && error.status === 503) await finished(raw, { signal }).catch(() => {});
    if (signal.aborted) throw signal.reason;
    throw raw.errored ? new Problem(400, 'The connection failed before the whole body arrived') : error;
  }
  lease?.resize(length * weight);
  const owned = resources.move();
  return { bytes: buffer.subarray(0, length), [Symbol.dispose]: () => owned.dispose() };
}
