import { hash, timingSafeEqual } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import { Problem } from './problem.ts';

const digest = (token: string): Buffer => hash('sha256', token, 'buffer');

function tokenOf({ headers }: FastifyRequest): string | undefined {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? headers['x-api-token']?.toString();
}

/** An `onRequest` hook that lets only this token in, before any of a body is read. */
export function requireToken(expected: string): (request: FastifyRequest) => Promise<void> {
  const expectedDigest = digest(expected);
  return async (request) => {
    const token = tokenOf(request);
    if (!token) throw new Problem(401, 'Send a token, as "Authorization: Bearer TOKEN" or "X-Api-Token: TOKEN"');
    if (!timingSafeEqual(digest(token), expectedDigest)) throw new Problem(401, 'The token is not valid');
  };
}
