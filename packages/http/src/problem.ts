import { STATUS_CODES } from 'node:http';
import { Conflict, Forbidden, LimitExceeded, NotFound, type Refusal } from '@annals/runtime';
import type { FastifyReply } from 'fastify';

export const PROBLEM_TYPE = 'application/problem+json; charset=utf-8';

/** An HTTP error. When a route throws a `Problem`, the client receives it as RFC 9457 problem details. */
export class Problem extends Error {
  readonly status: number;
  readonly extensions: Record<string, unknown>;

  constructor(status: number, detail: string, extensions: Record<string, unknown> = {}) {
    super(detail);
    this.status = status;
    this.extensions = extensions;
  }

  toJSON(): Record<string, unknown> {
    const { status, message: detail, extensions } = this;
    return { type: 'about:blank', title: STATUS_CODES[status], status, detail, ...extensions };
  }
}

const STATUS_BY_REFUSAL = [
  [Forbidden, 403],
  [NotFound, 404],
  [Conflict, 409],
  [LimitExceeded, 422],
] as const;

export function refusalToProblem(refusal: Refusal): Problem {
  const [, status = 400] = STATUS_BY_REFUSAL.find(([errorClass]) => refusal instanceof errorClass) ?? [];
  const { message, parameter } = refusal;
  return new Problem(status, message, parameter === undefined ? {} : { parameter });
}

export function sendProblem(reply: FastifyReply, problem: Problem): FastifyReply {
  if (problem.status === 401) reply.header('www-authenticate', 'Bearer');
  if (problem.status === 503 || problem.status === 429) reply.header('retry-after', problem.extensions.retryAfter ?? 2);
  return reply.code(problem.status).type(PROBLEM_TYPE).send(JSON.stringify(problem));
}
