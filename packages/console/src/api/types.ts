// This package's typecheck script generates schema.d.ts from services/query/openapi.json. The generator needs the
// JavaScript API of TypeScript 5, so this package depends on that version as well as on the workspace's compiler.
import type { components, paths } from './schema.d.ts';

export type Method = 'get' | 'post' | 'delete';
export type PathFor<M extends Method> = {
  [P in keyof paths]: paths[P] extends Record<M, object> ? P : never;
}[keyof paths];

type Operation<M extends Method, P extends keyof paths> = NonNullable<paths[P][M]>;
type JsonIn<Part> = Part extends { content: { 'application/json': infer Json } } ? Json : never;
type Responses<M extends Method, P extends keyof paths> =
  Operation<M, P> extends { responses: infer All } ? All : never;

export type Answer<M extends Method, P extends keyof paths> = JsonIn<Responses<M, P>[keyof Responses<M, P>]>;
export type Body<M extends Method, P extends keyof paths> =
  Operation<M, P> extends { requestBody?: infer Given } ? JsonIn<Given> : never;
export type QueryOf<M extends Method, P extends keyof paths> =
  Operation<M, P> extends { parameters: { query?: infer Query } } ? NonNullable<Query> : never;

type ItemOf<P extends PathFor<'get'>> = Answer<'get', P> extends { data: (infer Item)[] } ? Item : never;

export type Row = components['schemas']['Row'];
export type DeadLetter = components['schemas']['DeadLetter'];
export type Export = components['schemas']['Export'];
export type Hold = components['schemas']['Hold'];
export type Key = ItemOf<'/v1/keys'>;
export type Source = ItemOf<'/v1/sources'>;
export type Erasure = ItemOf<'/v1/erasures'>;
export type RetentionRun = ItemOf<'/v1/retention/runs'>;
export type Me = Answer<'get', '/v1/me'>;
export type Scope = Me['scopes'][number];
export type Proof = Answer<'get', '/v1/events/{id}/proof'>;
export type Stats = Answer<'get', '/v1/stats'>;
export type CountedField = NonNullable<QueryOf<'get', '/v1/stats'>['by']>;
export type Interval = NonNullable<QueryOf<'get', '/v1/stats'>['interval']>;

/** The names of the filters that take a list of values, which is all of them except the time bounds. */
export type Field = Exclude<keyof NonNullable<Body<'post', '/v1/exports'>['filters']>, 'from' | 'to' | `date${string}`>;
export type Matches = { [Name in Field]?: string[] };
export type Filters = Matches & { from?: string; to?: string };
