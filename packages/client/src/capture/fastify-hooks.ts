import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Capture } from './capture.ts';
import type { Visit } from './visit.ts';

export function addFastifyHooks(app: FastifyInstance, capture: Capture<FastifyRequest>): void {
  const within = <T>(request: FastifyRequest, work: () => T): T => {
    const visit = capture.visitOf(request);
    return visit ? visit.run(work) : work();
  };
  // An earlier hook may answer by itself, as one that refuses a token does, and the first of these then never runs.
  const visitFor = (request: FastifyRequest, reply: FastifyReply): Visit =>
    capture.visitOf(request) ?? capture.begin(request, request.raw, reply.raw, () => request.routeOptions.url);

  app.addHook('onRequest', (request, reply, done) => visitFor(request, reply).run(done));
  // A hook that goes on from a shared pool's callback is in another request's context, so it is entered again.
  app.addHook('preHandler', (request, _reply, done) => within(request, done));
  app.addHook('onRoute', (route) => {
    const { handler } = route;
    route.handler = function (request, reply) {
      return within(request, () => handler.call(this, request, reply));
    };
  });
  const waiting = new WeakSet<FastifyReply>();
  app.addHook('onSend', (request, reply, _payload, done) => {
    // Fastify answers again for an async handler that called `send` and then ended, unless the first answer has left.
    if (waiting.has(reply)) return;
    const visit = visitFor(request, reply);
    if (!visit.isOwing) return done();
    const { statusCode } = reply;
    waiting.add(reply);
    visit
      .finish(statusCode)
      .then(() => {
        waiting.delete(reply);
        reply.code(statusCode);
        done();
      })
      .catch((error: Error) => reply.raw.destroy(error));
  });
}
