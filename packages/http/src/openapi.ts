import { z } from 'zod';
import type { Answer, Route } from './route.ts';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

const problem = z
  .looseObject({ type: z.string(), title: z.string(), status: z.int(), detail: z.string() })
  .meta({ id: 'Problem' });

export function whoMayCall({ needs, unbound }: Route): string {
  if (needs === 'nothing') return 'Needs no token.';
  if (needs === 'token') return 'Needs any valid token.';
  return `Needs ${needs}${unbound ? ', on a token that is not bound to a tenant' : ''}.`;
}

export function jsonSchemaOf(schema: z.ZodType, io: 'input' | 'output'): JsonSchema {
  const { $schema: _, ...described } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
  return described;
}

/** The route's own answers, and those that any route of its kind can give. */
export function answersOf(route: Route): Record<number, Answer> {
  const general: Record<number, string | false> = {
    400: 'A parameter or field is unknown or bad',
    401: 'The token is missing or not valid',
    403: 'The token lacks the scope, or is bound to another tenant',
    404: route.path.includes(':') && 'There is no such thing, as far as this token can see',
    413: route.method !== 'GET' && 'The body is too large',
    429: 'The token is past its rate limit. See Retry-After',
    503: 'A store is down, or Annals is busy. See Retry-After',
  };
  const given = Object.entries(route.needs === 'nothing' ? {} : general).filter(([, description]) => description);
  return { ...Object.fromEntries(given.map(([status, description]) => [status, { description }])), ...route.answers };
}

export function openApiDocument(routes: readonly Route[], version: string): object {
  const schemas: Record<string, unknown> = {};
  /** A schema with an id is stated once, among the components. */
  function refer(schema: z.ZodType, io: 'input' | 'output'): JsonSchema {
    const text = JSON.stringify(jsonSchemaOf(z.object({ it: schema }), io)).replaceAll(
      '#/$defs/',
      '#/components/schemas/',
    );
    const { $defs, properties } = JSON.parse(text);
    Object.assign(schemas, $defs);
    return properties.it;
  }
  const ofTypes = (types: readonly string[]): object => Object.fromEntries(types.map((type) => [type, {}]));

  function responseOf(status: number, { description, schema, types }: Answer): object {
    if (schema) return { description, content: { 'application/json': { schema: refer(schema, 'output') } } };
    if (status >= 400)
      return { description, content: { 'application/problem+json': { schema: refer(problem, 'output') } } };
    return { description, content: types && ofTypes(types) };
  }

  function operationOf(route: Route): object {
    const { method, path, summary, description, needs, subject, query, body, bytes } = route;
    const inPath = (path.match(/(?<=:)\w+/g) ?? []).map((name) => ({
      name,
      in: 'path',
      required: true,
      schema: refer(subject ?? z.uuid(), 'input'),
    }));
    const inQuery = Object.entries(query?.shape ?? {}).map(([name, field]) => {
      const { description: meaning, ...schema } = refer(field, 'input');
      return { name, in: 'query', description: meaning, schema };
    });
    const json = body && {
      required: !body.safeParse({}).success,
      content: { 'application/json': { schema: { ...refer(body, 'input'), additionalProperties: false } } },
    };
    return {
      operationId: `${method} ${path}`
        .toLowerCase()
        .replace(/[^a-z\d]+(.?)/g, (_, letter: string) => letter.toUpperCase()),
      summary,
      description: [description, whoMayCall(route)].filter(Boolean).join(' '),
      security: needs === 'nothing' ? [] : [{ bearer: [] }, { apiToken: [] }],
      parameters: [...inPath, ...inQuery],
      requestBody: json ?? (bytes && { description: bytes.description, content: ofTypes(bytes.types) }),
      responses: Object.fromEntries(
        Object.entries(answersOf(route)).map(([status, answer]) => [status, responseOf(Number(status), answer)]),
      ),
    };
  }

  const byPath = Map.groupBy(routes, ({ path }) => path.replace(/:(\w+)/g, '{$1}'));
  const paths = Array.from(byPath, ([path, same]) => [
    path,
    Object.fromEntries(same.map((route) => [route.method.toLowerCase(), operationOf(route)])),
  ]);
  const securitySchemes = {
    bearer: { type: 'http', scheme: 'bearer' },
    apiToken: { type: 'apiKey', in: 'header', name: 'X-Api-Token' },
  };
  return {
    openapi: '3.1.0',
    info: { title: 'Annals', version },
    paths: Object.fromEntries(paths),
    components: { schemas, securitySchemes },
  };
}
