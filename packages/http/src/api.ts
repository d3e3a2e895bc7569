import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { z } from 'zod';
import { AnswerMemory } from './answer-memory.ts';
import { tokenOf } from './auth.ts';
import { type Authenticate, type Caller, getFairShareKey } from './caller.ts';
import { leavingSignal } from './leaving.ts';
import { UNBUDGETED_BYTES } from './memory-budget.ts';
import { bodyOf, NO_PARAMETERS, parametersOf } from './parameters.ts';
import { Problem } from './problem.ts';
import { leaveBodiesUnread, readBody } from './request-body.ts';
import type { Route } from './route.ts';

const JSON_BODY_LIMIT = 64 * 1024;
const NOBODY: Caller = { kind: 'key', id: '', name: null, scopes: [], tenantId: '' };

function checkAllowed({ scopes, tenantId }: Caller, { needs, unbound }: Route): void {
  if (needs !== 'token' && !scopes.some((scope) => scope === needs || scope === 'audit:admin')) {
    throw new Problem(403, `This needs a token with the scope ${needs}`);
  }
  if (unbound && tenantId !== null) throw new Problem(403, 'This needs a token that is not bound to a tenant');
}

/** The public routes of a process. There is no way to add one without saying who may call it. */
export class Api {
  readonly routes: Route[] = [];

  add<Query extends z.ZodObject, Body extends z.ZodObject>(route: Route<Query, Body>): void {
    this.routes.push(route as unknown as Route);
  }

  serveOn(server: FastifyInstance, authenticate: Authenticate): void {
    const callers = new WeakMap<FastifyRequest, Caller>();
    const answers = new WeakMap<FastifyRequest, AnswerMemory>();
    server.register(async (scope) => {
      // A body is what the route says it is, whatever type the caller named.
      leaveBodiesUnread(scope);
      // Every large answer counts against the budget, also if its route reserved nothing.
      scope.addHook('onSend', async (request, _reply, payload) => {
        const isWhole = typeof payload === 'string' || payload instanceof Uint8Array;
        const answer = answers.get(request);
        if (answer && isWhole && Buffer.byteLength(payload) > UNBUDGETED_BYTES) return answer.body([payload]);
        answer?.release();
        return payload;
      });
      for (const route of this.routes) {
        scope.route<{ Params: Record<string, string> }>({
          method: route.method,
          url: route.path,
          exposeHeadRoute: route.needs === 'nothing',
          // This runs before any of a body is read.
          async onRequest(request) {
            if (route.needs === 'nothing') return;
            const caller = await authenticate(tokenOf(request));
            checkAllowed(caller, route);
            callers.set(request, caller);
          },
          handler: async (request, reply) => {
            const caller = callers.get(request) ?? NOBODY;
            const party = getFairShareKey(caller);
            const signal = leavingSignal(reply);
            const answer = new AnswerMemory(reply, party, signal);
            // What needs no token is the same for everyone, such as the console's files.
            if (route.needs !== 'nothing') answers.set(request, answer);
            const limit = route.bytes?.limit ?? JSON_BODY_LIMIT;
            using received = route.method === 'GET' ? null : await readBody(request, { party, limit, signal });
            const bytes = received?.bytes ?? Buffer.alloc(0);
            return await route.handle({
              caller,
              subject: Object.values(request.params)[0] ?? '',
              // Probes and browsers add parameters of their own.
              query: route.needs === 'nothing' ? {} : parametersOf(request, route.query ?? NO_PARAMETERS),
              body: route.body ? bodyOf(bytes, route.body) : {},
              bytes,
              signal,
              answer,
              request,
              reply,
            });
          },
        });
      }
    });
  }
}
