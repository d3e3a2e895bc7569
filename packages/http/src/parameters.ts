// Reads what a caller sent. What is unknown or bad is a 400 that names it.

import { parseFields, strict } from '@annals/runtime';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Problem } from './problem.ts';

export const NO_PARAMETERS: z.ZodObject = z.object({});

const STRICT = new WeakMap<z.ZodObject, z.ZodObject>();

function strictly<Schema extends z.ZodObject>(schema: Schema): Schema {
  if (!STRICT.has(schema)) STRICT.set(schema, strict(schema.shape));
  return STRICT.get(schema) as Schema;
}

export function parametersOf<Schema extends z.ZodObject>(request: FastifyRequest, schema: Schema): z.output<Schema> {
  return parseFields({ ...(request.query as object) }, strictly(schema));
}

export function jsonIn(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes).trim() || '{}');
  } catch {
    throw new Problem(400, 'The body must be a JSON object');
  }
}

export function bodyOf<Schema extends z.ZodObject>(bytes: Uint8Array, schema: Schema): z.output<Schema> {
  return parseFields(jsonIn(bytes), strictly(schema));
}
