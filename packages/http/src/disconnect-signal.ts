import type { FastifyReply } from 'fastify';
import { Problem } from './problem.ts';

/** Returns a signal that aborts if the client disconnects before the whole response has been sent. */
export function createDisconnectSignal({ raw, request }: FastifyReply): AbortSignal {
  const disconnected = new AbortController();
  const abort = (): void => disconnected.abort(new Problem(499, 'The client disconnected'));
  const { socket } = request.raw;
  if (raw.destroyed || socket.destroyed) abort();
  raw.once('close', () => raw.writableFinished || abort());
  // A response that is pipelined behind another has no socket yet, so it gets no event when the connection closes.
  if (!raw.socket) {
    socket.setMaxListeners(0).once('close', abort);
    raw.once('socket', () => socket.off('close', abort));
  }
  return disconnected.signal;
}
