import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Capture } from './capture.ts';
import type { Visit } from './visit.ts';

export function addFastifyHooks(app: FastifyInstance, capture: Capture<FastifyRequest>): void {
  const visitFor = (request: FastifyRequest, reply: FastifyReply): Visit =>
    capture.visitOf(request) ?? capture.begin(request, request.raw, reply.raw, () => request.routeOptions.url);

  app.addHook('onRequest', (request, reply, done) => visitFor(request, reply).run(done));
  // A hook that goes on from a shared pool's callback is in another request's context, so it is entered again.
  app.addHook('preHandler', (request, reply, done) => visitFor(request, reply).run(done));
  app.addHook('onRoute', (route) => {
    const { handler } = route;
    route.handler = function (request, reply) {
      return visitFor(request, reply).runHandler(() => handler.call(this, request, reply));
    };
  });
  // An earlier hook may answer by itself, as one that refuses a token does, and then none of the above has run.
  app.addHook('onSend', (request, reply, _payload, done) => visitFor(request, reply).run(done));
}
