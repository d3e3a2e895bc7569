import { hash, timingSafeEqual } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import { Problem } from './problem.ts';

const digest = (token: string): Buffer => hash('sha256', token, 'buffer');

export function tokenOf({ headers }: FastifyRequest): string {
  const token = /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? headers['x-api-token']?.toString();
  if (!token) throw new Problem(401, 'Send a token, as "Authorization: Bearer TOKEN" or "X-Api-Token: TOKEN"');
  return token;
}

/** How long it takes says nothing of either. */
export const isSameSecret = (given: string, expected: string): boolean =>
  timingSafeEqual(digest(given), digest(expected));

/** An `onRequest` hook that lets only this token in, before any of a body is read. */
export function requireToken(expected: string): (request: FastifyRequest) => Promise<void> {
  return async (request) => {
    if (!isSameSecret(tokenOf(request), expected)) throw new Problem(401, 'The token is not valid');
  };
}
