// One small application on each framework. The test gives the handler.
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

/** Lets `x-together` requests go on from the callback of the last, as a session store on a shared pool may. */
function sharedCallback() {
  const waiting = [];
  return ({ headers }, _response, done) => {
    if (waiting.push(done) < Number(headers['x-together'] ?? 1)) return;
    for (const next of waiting.splice(0)) next();
  };
}

/** Says whether they may go on. */
function signIn(request) {
  const id = request.headers['x-user'];
  if (id) request.user = { id, email: `${id}@example.com` };
  return id !== 'outsider';
}

async function onFastify(options, act) {
  const app = Fastify({ forceCloseConnections: true });
  const events = new EventEmitter2();
  await app.register(fastifyAudit, { ...options, events });
  const preHandler = [(request, reply, done) => (signIn(request) ? done() : reply.code(403).send()), sharedCallback()];
  for (const route of ROUTES) app.all(route, { preHandler }, (request, reply) => act(request, events, reply));
  return { url: await app.listen({ host: '127.0.0.1', port: 0 }), events, audit: app.audit, close: () => app.close() };
}

async function onNest(adapter, { prefix = '', ...options }, act) {
  @Controller()
  class Things {
    @All(ROUTES)
    @HttpCode(200)
    handle(@Req() request, @Res({ passthrough: true }) response) {
      return act(request, app.get(EventEmitter2), response).catch((error) => {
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
  app.use(sharedCallback()).setGlobalPrefix(prefix);
  await app.listen(0, '127.0.0.1');
  return { url: await app.getUrl(), events: app.get(EventEmitter2), audit: app.get(Audit), close: () => app.close() };
}

export const HOSTS = {
  Fastify: onFastify,
  'NestJS on Express': (options, act) => onNest(new ExpressAdapter(), options, act),
  'NestJS on Fastify': (options, act) => onNest(new FastifyAdapter(), options, act),
};
