import type { FastifyReply } from 'fastify';
import { Problem } from './problem.ts';

/** Aborts if the caller leaves before it has the whole answer. */
export function leavingSignal({ raw, request }: FastifyReply): AbortSignal {
  const left = new AbortController();
  const leave = (): void => left.abort(new Problem(499, 'The caller left'));
  const { socket } = request.raw;
  if (raw.destroyed || socket.destroyed) leave();
  raw.once('close', () => raw.writableFinished || leave());
  // An answer that is pipelined behind another has no socket yet, and isn't told when the connection closes.
  if (!raw.socket) {
    socket.setMaxListeners(0).once('close', leave);
    raw.once('socket', () => socket.off('close', leave));
  }
  return left.signal;
}
