import type { Scope } from '@annals/runtime';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { z } from 'zod';
import type { AnswerMemory } from './answer-memory.ts';
import type { Caller } from './caller.ts';

/** One request to a route, with its token checked and its input read. */
export interface Call<Query = unknown, Body = unknown> {
  caller: Caller;
  /** The `:id` or `:format` in the path. */
  subject: string;
  query: Query;
  body: Body;
  /** The body as it came. */
  bytes: Buffer;
  /** Aborts if the caller leaves. */
  signal: AbortSignal;
  /** A route whose answer may be large reserves its memory here first. */
  answer: AnswerMemory;
  request: FastifyRequest;
  reply: FastifyReply;
}

/** An answer, for the OpenAPI document: JSON of a schema, bytes of some media types, or else a problem or nothing. */
export interface Answer {
  description: string;
  schema?: z.ZodType;
  types?: readonly string[];
}

/** All that there is to know of a route. Checking requests and the OpenAPI document both follow from it. */
export interface Route<Query extends z.ZodObject = z.ZodObject, Body extends z.ZodObject = z.ZodObject> {
  method: 'GET' | 'POST' | 'DELETE';
  path: string;
  summary: string;
  description?: string;
  /** A scope, any valid token, or no token at all. */
  needs: Scope | 'token' | 'nothing';
  /** Refuses a token that is bound to a tenant. */
  unbound?: boolean;
  /** What may stand in the path, for the document. */
  subject?: z.ZodType;
  query?: Query;
  /** A JSON object. No body counts as an empty one. */
  body?: Body;
  /** Or bytes that the route reads itself. */
  bytes?: { types: readonly string[]; limit: number; description: string };
  answers: Record<number, Answer>;
  handle(call: Call<z.output<Query>, z.output<Body>>): Promise<unknown>;
}
