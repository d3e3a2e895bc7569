// One small application on each framework. The test gives the handler.
import 'reflect-metadata';
import { All, Controller, HttpCode, HttpException, Module, Req } from '@nestjs/common';
import { APP_GUARD, NestFactory } from '@nestjs/core';
import { EventEmitter2, EventEmitterModule } from '@nestjs/event-emitter';
import { ExpressAdapter } from '@nestjs/platform-express';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import Fastify from 'fastify';
import { fastifyAudit } from './fastify.ts';
import { AuditModule } from './nestjs.ts';

const ROUTES = ['/admin/things/:id', '/store/reset/:token', '/admin/audit/export', '/plain'];

/** Goes on from a callback that other requests share, as a session store on a pool does. */
function sessionStore() {
  const waiting = [];
  return (request, done) => {
    const answer = () => {
      const id = request.headers['x-user'];
      if (id) request.user = { id, email: `${id}@example.com` };
      done(id !== 'outsider');
    };
    if (waiting.push(answer) > 1) return;
    setImmediate(() => {
      for (const next of waiting.splice(0)) next();
    });
  };
}

async function onFastify(options, act) {
  const app = Fastify({ forceCloseConnections: true });
  const events = new EventEmitter2();
  const signIn = sessionStore();
  await app.register(fastifyAudit, { ...options, events });
  const preHandler = (request, reply, done) => signIn(request, (may) => (may ? done() : reply.code(403).send()));
  for (const route of ROUTES) app.all(route, { preHandler }, (request) => act(request, events));
  return { url: await app.listen({ host: '127.0.0.1', port: 0 }), events, close: () => app.close() };
}

async function onNest(adapter, options, act) {
  const signIn = sessionStore();

  @Controller()
  class Things {
    @All(ROUTES)
    @HttpCode(200)
    handle(@Req() request) {
      return act(request, app.get(EventEmitter2)).catch((error) => {
        throw new HttpException(error.message, 500);
      });
    }
  }

  const canActivate = (context) => new Promise((resolve) => signIn(context.switchToHttp().getRequest(), resolve));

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
  await app.listen(0, '127.0.0.1');
  return { url: await app.getUrl(), events: app.get(EventEmitter2), close: () => app.close() };
}

export const HOSTS = {
  Fastify: onFastify,
  'NestJS on Express': (options, act) => onNest(new ExpressAdapter(), options, act),
  'NestJS on Fastify': (options, act) => onNest(new FastifyAdapter(), options, act),
};
