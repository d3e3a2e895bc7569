import { hash, timingSafeEqual } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import { Problem } from './problem.ts';

const digest = (token: string): Buffer => hash('sha256', token, 'buffer');

export function readToken({ headers }: FastifyRequest): string {
  const token = /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? headers['x-api-token']?.toString();
  if (!token) throw new Problem(401, 'Send a token, as "Authorization: Bearer TOKEN" or "X-Api-Token: TOKEN"');
  return token;
}

/** Compares in constant time, so that the duration reveals nothing about either secret, not even its length. */
export const isSameSecret = (given: string, expected: string): boolean =>
  timingSafeEqual(digest(given), digest(expected));

/** Returns an `onRequest` hook that refuses every other token, before the body is read. */
export function requireToken(expected: string): (request: FastifyRequest) => Promise<void> {
  return async (request) => {
    if (!isSameSecret(readToken(request), expected)) throw new Problem(401, 'The token is not valid');
  };
}
