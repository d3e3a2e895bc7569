import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Capture } from './capture.ts';
import type { TrackedRequest } from './tracked-request.ts';

export function addFastifyHooks(app: FastifyInstance, capture: Capture<FastifyRequest>): void {
  const track = (request: FastifyRequest, reply: FastifyReply): TrackedRequest =>
    capture.findRequest(request) ?? capture.begin(request, request.raw, reply.raw, () => request.routeOptions.url);

  app.addHook('onRequest', (request, reply, done) => track(request, reply).run(done));
  // An earlier hook may continue from the callback of a shared pool, which runs in another request's context. So we
  // enter this request's context again.
  app.addHook('preHandler', (request, reply, done) => track(request, reply).run(done));
  app.addHook('onRoute', (route) => {
    const { handler } = route;
    route.handler = function (request, reply) {
      return track(request, reply).runHandler(() => handler.call(this, request, reply));
    };
  });
  // An earlier hook may answer by itself, for example to refuse a token. None of the hooks above has run then.
  app.addHook('onSend', (request, reply, _payload, done) => track(request, reply).run(done));
}
