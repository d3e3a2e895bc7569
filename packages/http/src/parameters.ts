// Parses a request's query and JSON body. An unknown or invalid field results in a 400 that names the field.

import { parseFields, strictObject } from '@annals/runtime';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Problem } from './problem.ts';

export const NO_PARAMETERS: z.ZodObject = z.object({});

const strictSchemas = new WeakMap<z.ZodObject, z.ZodObject>();

/** Returns a copy of the schema that refuses unknown fields. Copies are cached, since building one is slow. */
function toStrict<Schema extends z.ZodObject>(schema: Schema): Schema {
  if (!strictSchemas.has(schema)) strictSchemas.set(schema, strictObject(schema.shape));
  return strictSchemas.get(schema) as Schema;
}

export function parseQuery<Schema extends z.ZodObject>(request: FastifyRequest, schema: Schema): z.output<Schema> {
  return parseFields({ ...(request.query as object) }, toStrict(schema));
}

/** An empty body counts as an empty object. */
export function parseJsonBody(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes).trim() || '{}');
  } catch {
    throw new Problem(400, 'The body must be a JSON object');
  }
}

export function parseBody<Schema extends z.ZodObject>(bytes: Uint8Array, schema: Schema): z.output<Schema> {
  return parseFields(parseJsonBody(bytes), toStrict(schema));
}
