// Translates a `Route` into the route schema that `@fastify/swagger` reads.
import type { FastifySchema } from 'fastify';
import { z } from 'zod';
import type { Route, RouteResponse } from '../route.ts';

const problemSchema = z
  .looseObject({ type: z.string(), title: z.string(), status: z.int(), detail: z.string() })
  .meta({ id: 'Problem' });

/** Clients that are generated from the document name their functions by this id, so it must not change. */
export function buildOperationId({ method, path }: Route): string {
  return `${method} ${path}`.toLowerCase().replace(/[^a-z\d]+(.?)/g, (_, letter: string) => letter.toUpperCase());
}

function describeAccess({ needs, unbound }: Route): string {
  if (needs === 'nothing') return 'Needs no token.';
  if (needs === 'token') return 'Needs any valid token.';
  return `Needs ${needs}${unbound ? ', on a token that is not bound to a tenant' : ''}.`;
}

/** Lists the errors that any route with a token can return, whatever its handler does. */
function listStandardErrors({ needs, method, path }: Route): Record<number, RouteResponse> {
  if (needs === 'nothing') return {};
  const errors: Record<number, RouteResponse> = {
    400: { description: 'A parameter or field is unknown or not valid' },
    401: { description: 'The token is missing or not valid' },
    403: { description: 'The token lacks the scope, or is bound to another tenant' },
    429: { description: 'The token is past its rate limit. See Retry-After' },
    503: { description: 'A store is down, or Annals is busy. See Retry-After' },
  };
  if (path.includes(':')) errors[404] = { description: 'The resource does not exist, or this token may not see it' };
  if (method !== 'GET') errors[413] = { description: 'The body is too large' };
  return errors;
}

function buildResponse(status: number, { description, schema, types }: RouteResponse): object {
  if (schema) return { description, content: { 'application/json': { schema } } };
  if (status >= 400) return { description, content: { 'application/problem+json': { schema: problemSchema } } };
  // `@fastify/swagger` takes the type `null` to mean that the response has no body.
  if (!types) return z.null().describe(description);
  return { description, content: Object.fromEntries(types.map((type) => [type, { schema: z.unknown() }])) };
}

export function buildRouteSchema(route: Route): FastifySchema {
  const { path, summary, description, needs, pathParameter: parameterSchema = z.uuid(), query, body, bytes } = route;
  const pathParameter = /:(\w+)/.exec(path)?.[1];
  const responses = Object.entries({ ...listStandardErrors(route), ...route.responses });
  return {
    operationId: buildOperationId(route),
    summary,
    description: [description, describeAccess(route)].filter(Boolean).join(' '),
    security: needs === 'nothing' ? [] : [{ bearer: [] }, { apiToken: [] }],
    ...(pathParameter && { params: z.object({ [pathParameter]: parameterSchema }) }),
    // Released documents mark no query parameter as required, and marking one would change generated clients.
    ...(query && { querystring: z.object(query.shape).partial() }),
    // `parseBody` refuses unknown fields, whether or not the route's own schema does.
    ...(body && { body: body.strict() }),
    ...(bytes && { body: z.unknown().describe(bytes.description), consumes: bytes.types }),
    response: Object.fromEntries(
      responses.map(([status, response]) => [status, buildResponse(Number(status), response)]),
    ),
  };
}
