import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { z } from 'zod';
import { tokenOf } from './auth.ts';
import type { Authenticate, Caller } from './caller.ts';
import { bodyOf, NO_PARAMETERS, parametersOf } from './parameters.ts';
import { Problem } from './problem.ts';
import type { Route } from './route.ts';

const JSON_BODY_LIMIT = 64 * 1024;
const NOBODY: Caller = { kind: 'key', id: '', name: null, scopes: [], tenantId: '' };

function checkAllowed({ scopes, tenantId }: Caller, { needs, unbound }: Route): void {
  if (needs !== 'token' && !scopes.some((scope) => scope === needs || scope === 'audit:admin')) {
    throw new Problem(403, `This needs a token with the scope ${needs}`);
  }
  if (unbound && tenantId !== null) throw new Problem(403, 'This needs a token that is not bound to a tenant');
}

function signalOf({ raw }: FastifyReply): AbortSignal {
  const left = new AbortController();
  const leave = (): void => left.abort(new Problem(499, 'The caller left'));
  if (raw.destroyed) leave();
  raw.once('close', () => raw.writableFinished || leave());
  return left.signal;
}

/** The public routes of a process. There is no way to add one without saying who may call it. */
export class Api {
  readonly routes: Route[] = [];

  add<Query extends z.ZodObject, Body extends z.ZodObject>(route: Route<Query, Body>): void {
    this.routes.push(route as unknown as Route);
  }

  serveOn(server: FastifyInstance, authenticate: Authenticate): void {
    const callers = new WeakMap<FastifyRequest, Caller>();
    server.register(async (scope) => {
      // A body is what the route says it is, whatever type the caller named.
      scope.removeAllContentTypeParsers();
      scope.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
      for (const route of this.routes) {
        scope.route<{ Params: Record<string, string>; Body: Buffer | undefined }>({
          method: route.method,
          url: route.path,
          bodyLimit: route.bytes?.limit ?? JSON_BODY_LIMIT,
          exposeHeadRoute: route.needs === 'nothing',
          // This runs before any of a body is read.
          async onRequest(request) {
            if (route.needs === 'nothing') return;
            const caller = await authenticate(tokenOf(request));
            checkAllowed(caller, route);
            callers.set(request, caller);
          },
          handler: async (request, reply) => {
            const bytes = request.body ?? Buffer.alloc(0);
            return route.handle({
              caller: callers.get(request) ?? NOBODY,
              subject: Object.values(request.params)[0] ?? '',
              // Probes and browsers add parameters of their own.
              query: route.needs === 'nothing' ? {} : parametersOf(request, route.query ?? NO_PARAMETERS),
              body: route.body ? bodyOf(bytes, route.body) : {},
              bytes,
              signal: signalOf(reply),
              request,
              reply,
            });
          },
        });
      }
    });
  }
}
