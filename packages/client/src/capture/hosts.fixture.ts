// Starts the same small application on each framework. The test supplies the handler.
import 'reflect-metadata';
import { All, Controller, HttpCode, HttpException, Module, Req, Res } from '@nestjs/common';
import { APP_GUARD, NestFactory } from '@nestjs/core';
import { EventEmitter2, EventEmitterModule } from '@nestjs/event-emitter';
import { ExpressAdapter } from '@nestjs/platform-express';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import Fastify from 'fastify';
import { fastifyAudit } from './fastify.ts';
import { Audit, AuditModule } from './nestjs.ts';

const ROUTES = ['/admin/things/:id', '/store/reset/:token', '/admin/audit/export', '/plain'];

/**
 * Holds requests until as many are waiting as the `x-together` header says, and then continues them all from the last
 * one's callback. A session store on a shared pool may do the same.
 */
function createSharedCallbackHook() {
  const waiting = [];
  return ({ headers }, _response, done) => {
    if (waiting.push(done) < Number(headers['x-together'] ?? 1)) return;
    for (const next of waiting.splice(0)) next();
  };
}

/** Sets `request.user` from the `x-user` header, and returns whether the request is allowed. */
function signIn(request) {
  const id = request.headers['x-user'];
  if (id) request.user = { id, email: `${id}@example.com` };
  return id !== 'outsider';
}

async function startFastify(options, handler) {
  const app = Fastify({ forceCloseConnections: true });
  const events = new EventEmitter2();
  await app.register(fastifyAudit, { ...options, events });
  const preHandler = [
    (request, reply, done) => (signIn(request) ? done() : reply.code(403).send()),
    createSharedCallbackHook(),
  ];
  for (const route of ROUTES) app.all(route, { preHandler }, (request, reply) => handler(request, events, reply));
  return { url: await app.listen({ host: '127.0.0.1', port: 0 }), events, audit: app.audit, close: () => app.close() };
}

async function startNest(adapter, { prefix = '', ...options }, handler) {
  @Controller()
  class Things {
    @All(ROUTES)
    @HttpCode(200)
    handle(@Req() request, @Res({ passthrough: true }) response) {
      return handler(request, app.get(EventEmitter2), response).catch((error) => {
        throw new HttpException(error.message, 500);
      });
    }
  }

  const canActivate = (context) => signIn(context.switchToHttp().getRequest());

  @Module({
    imports: [EventEmitterModule.forRoot(), AuditModule.forRoot(options)],
    controllers: [Things],
    providers: [{ provide: APP_GUARD, useValue: { canActivate } }],
  })
  class Application {}

  const app = await NestFactory.create(Application, adapter, {
    logger: false,
    abortOnError: false,
    forceCloseConnections: true,
  });
  app.use(createSharedCallbackHook()).setGlobalPrefix(prefix);
  await app.listen(0, '127.0.0.1');
  return { url: await app.getUrl(), events: app.get(EventEmitter2), audit: app.get(Audit), close: () => app.close() };
}

export const HOSTS = {
  Fastify: startFastify,
  'NestJS on Express': (options, handler) => startNest(new ExpressAdapter(), options, handler),
  'NestJS on Fastify': (options, handler) => startNest(new FastifyAdapter(), options, handler),
};
