import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Problem } from './problem.ts';

/** A parameter that may be given once. */
export const single: z.ZodString = z.string('must be given only once').min(1, 'must not be empty');

/** A parameter that may be repeated. */
export const repeated: z.ZodType<string[], string | string[]> = z
  .union([z.string(), z.array(z.string()).min(1, 'must not be empty')], 'must be text, or a list of texts')
  .transform((values) => [values].flat())
  .refine((values) => !values.includes(''), 'must not be empty');

export const NO_PARAMETERS: z.ZodObject = z.object({});

/** The query string as the schema reads it. An unknown or bad parameter is a 400 that names it. */
export function parametersOf<Schema extends z.ZodObject>(request: FastifyRequest, schema: Schema): z.output<Schema> {
  return fieldsOf(request.query as object, schema, 'parameter');
}

/** The same for any object that a caller sent. `kind` is what its members are called. */
export function fieldsOf<Schema extends z.ZodObject>(given: object, schema: Schema, kind: string): z.output<Schema> {
  const known = Object.keys(schema.shape);
  const unknown = Object.keys(given).find((name) => !known.includes(name));
  if (unknown !== undefined) {
    const hint = known.length > 0 ? `It takes ${known.join(', ')}` : 'It takes none';
    throw new Problem(400, `This route has no ${kind} "${unknown}". ${hint}`, { parameter: unknown });
  }
  const result = schema.safeParse({ ...given });
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const parameter = String(issue?.path[0]);
  throw new Problem(400, `${parameter} ${issue?.message}`, { parameter });
}
