// Reads the body of a request within the process's budget of memory.
import { on } from 'node:events';
import { finished } from 'node:stream/promises';
import type { Lease } from '@annals/runtime';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { type MemoryBudget, UNBUDGETED_BYTES } from './memory-budget.ts';
import { Pace } from './pace.ts';
import { Problem } from './problem.ts';

/** The name under which a server keeps its `MemoryBudget` for requests. */
export const REQUEST_BUDGET = 'requestBudget';

export interface BodyRules {
  /** Whose share of the budget it takes. */
  party: string;
  limit: number;
  /** How many bytes of the budget each byte of the body takes: 1 unless given. */
  weight?: number;
  /** Aborts if the caller leaves. */
  signal: AbortSignal;
}

/** Dispose of it when the work on it has ended, which gives its part of the budget back and empties `bytes`. */
export interface RequestBody extends Disposable {
  bytes: Buffer;
}

function tooLarge(limit: number): Problem {
  const kibibytes = limit / 1024;
  return new Problem(
    413,
    `The body is larger than ${kibibytes < 1024 ? `${kibibytes} KiB` : `${kibibytes / 1024} MiB`}`,
  );
}

const tooSlow = (): Problem =>
  new Problem(503, 'The body arrived too slowly while other requests waited. Send it again, or in smaller parts');

/** Stops Fastify from reading the bodies of this scope's routes, whatever their type, so that `readBody` can. */
export function leaveBodiesUnread(scope: FastifyInstance): void {
  scope.removeAllContentTypeParsers();
  scope.addContentTypeParser('*', (_request, _stream, done) => done(null));
}

/**
 * Reads a body's first bytes freely, and the rest once the budget has room for all of it. A sender that stalls before
 * then holds nothing. A body of unknown length counts as the largest allowed until it has ended.
 */
export async function readBody(request: FastifyRequest, rules: BodyRules): Promise<RequestBody> {
  const { party, limit, weight = 1 } = rules;
  const { raw, headers, server } = request;
  const mostBytes = Number(headers['content-length'] ?? limit);
  if (mostBytes > limit) throw tooLarge(limit);

  const cutOff = new AbortController();
  const signal = AbortSignal.any([rules.signal, cutOff.signal]);
  using held = new DisposableStack();
  using watching = new DisposableStack();
  let buffer = Buffer.allocUnsafe(Math.min(mostBytes, UNBUDGETED_BYTES));
  let length = 0;
  let lease: Lease | undefined;
  let pace: Pace | undefined;
  try {
    const chunks = on(raw, 'data', { signal, close: ['end'], highWaterMark: 1 }) as AsyncIterable<[Buffer]>;
    for await (const [chunk] of chunks) {
      if (length + chunk.length > limit) throw tooLarge(limit);
      if (length + chunk.length > buffer.length) {
        const budget = server.getDecorator<MemoryBudget>(REQUEST_BUDGET);
        lease = held.use(await budget.take(party, mostBytes * weight, signal));
        pace = watching.use(new Pace(() => pace?.isSlow && lease?.isWanted() && cutOff.abort(tooSlow())));
        const whole = Buffer.allocUnsafeSlow(mostBytes);
        // Detaching frees the bytes with the lease. The collector would leave them while the next body is read.
        held.defer(() => whole.buffer.transfer(0));
        buffer.copy(whole, 0, 0, length);
        buffer = whole;
      }
      length += chunk.copy(buffer, length);
      pace?.moved(chunk.length);
    }
  } catch (error) {
    // Many clients read no answer until they have sent everything, so the rest is read and dropped.
    raw.resume();
    // An earlier 503 would reach a client that asked for `Connection: close` only as a broken pipe.
    if (!lease && error instanceof Problem && error.status === 503) await finished(raw, { signal }).catch(() => {});
    if (signal.aborted) throw signal.reason;
    throw raw.errored ? new Problem(400, 'The body broke off') : error;
  }
  lease?.resize(length * weight);
  const kept = held.move();
  return { bytes: buffer.subarray(0, length), [Symbol.dispose]: () => kept.dispose() };
}
