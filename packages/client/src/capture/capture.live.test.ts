import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { eventually, lacks, outboxBus, times } from '@annals/testkit';
import emitters from 'eventemitter2';
import Fastify from 'fastify';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { auditContext } from '../context.ts';
import { withinTransaction } from '../outbox/transaction.ts';
import { fastifyAudit } from './fastify.ts';
import { HOSTS } from './hosts.fixture.ts';

describe.skipIf(lacks('postgres'))('capture', () => {
  let bus;
  beforeAll(async () => {
    bus = await outboxBus();
  });
  afterAll(() => bus[Symbol.asyncDispose]());

  describe.each(Object.keys(HOSTS))('on %s', (framework) => {
    /** Starts an application in which `handler` serves every route. */
    async function startHost(handler = () => {}, options = {}) {
      await bus.sql`TRUNCATE audit_outbox`;
      const errors = [];
      const onError = (error, entry) => errors.push({ message: error.message, entry: entry && JSON.parse(entry) });
      const { url, events, audit, close } = await HOSTS[framework](
        { outbox: bus.sql, producer: 'shop', onError, ...options },
        async (...given) => {
          await handler(...given);
          return { ok: true };
        },
      );
      async function send(method, path, { user = 'a-1', body, headers, signal } = {}) {
        const response = await fetch(url + path, {
          ...{ method, signal, body: typeof body === 'object' ? JSON.stringify(body) : body },
          headers: {
            'x-user': user,
            'user-agent': 'Tester',
            ...(body && { 'content-type': 'application/json' }),
            ...headers,
          },
        });
        const text = await response.text();
        await audit.flush();
        return { status: response.status, text };
      }
      return { send, events, errors, [Symbol.asyncDispose]: close };
    }

    test('a request that emits domain events gets their entries, and no http entry', async () => {
      await using app = await startHost(async (_, events) => {
        await yieldToEventLoop();
        events.emit('thing.updated', { id: 7, password: 'hunter2' });
        events.emit('stock.changed');
      });
      const answer = await app.send('PATCH', '/admin/things/7?token=hunter2', { body: { name: 'x' } });

      expect(answer).toEqual({ status: 200, text: '{"ok":true}' });
      const entries = (await bus.entries()).sort((a, b) => a.eventId.localeCompare(b.eventId));
      expect(entries).toEqual([
        {
          ...{
            eventId: expect.any(String),
            eventType: 'thing.updated',
            occurredAt: expect.any(String),
            producer: 'shop',
          },
          ...{ actorType: 'admin', actorId: 'a-1', actorEmail: 'a-1@example.com', source: 'admin-portal' },
          ...{ method: 'PATCH', route: '/admin/things/:id', path: '/admin/things/7?token=[REDACTED]' },
          ...{ ip: '127.0.0.1', userAgent: 'Tester', requestId: expect.stringMatching(/^[\da-f-]{36}$/) },
          payload: { id: 7, password: '[REDACTED]' },
        },
        expect.objectContaining({ eventType: 'stock.changed', requestId: entries[0].requestId }),
      ]);
    });

    test('a mutation with no event gets one http entry, however it ends', async () => {
      await using app = await startHost(({ body }, events) => {
        events.emit('search.performed');
        if (body?.fail) throw new Error('broken');
      });
      await app.send('PUT', '/store/reset/hunter%32', { body: { cardNumber: 'hunter2', name: 'x' } });
      await app.send('POST', '/plain', { body: { fail: true } });
      await app.send('DELETE', '/admin/things/7', { user: 'outsider' });
      await app.send('POST', '/plain', { user: '', body: '{"password": "hunter2' });
      await app.send('POST', '/nowhere', { user: '' });

      const entries = await bus.entries();
      expect(entries).toMatchObject([
        {
          ...{ eventType: 'http.put', statusCode: 200, actorType: 'customer', source: 'store' },
          ...{ route: '/store/reset/:token', path: '/store/reset/[REDACTED]' },
          payload: { body: { cardNumber: '[REDACTED]', name: 'x' } },
        },
        { eventType: 'http.post', statusCode: 500, actorType: 'user', source: 'api' },
        {
          eventType: 'http.delete',
          statusCode: 403,
          actorType: 'user',
          actorId: 'outsider',
          route: '/admin/things/:id',
        },
        { eventType: 'http.post', statusCode: 400, actorType: 'anonymous' },
        { eventType: 'http.post', statusCode: 404, path: '/nowhere' },
      ]);
      expect(JSON.stringify(entries)).not.toContain('hunter');
    });

    test('reads and ignored paths get no http entry, but their events are recorded', async () => {
      await using app = await startHost(({ query }, events) => query.emit && events.emit('thing.viewed'));
      for (const method of ['GET', 'HEAD', 'OPTIONS']) await app.send(method, '/admin/things/7');
      expect(await app.send('POST', '/admin/audit/export')).toMatchObject({ status: 200 });
      await app.send('GET', '/admin/things/7?emit=1');

      expect(await bus.entries()).toMatchObject([{ eventType: 'thing.viewed', actorId: 'a-1' }]);
    });

    test('a request is recorded whatever its body is, and no body is stored unredacted', async () => {
      await using app = await startHost();
      const deep = '['.repeat(80) + ']'.repeat(80);
      await app.send('POST', '/plain', { body: deep });
      await app.send('POST', '/plain', { body: { note: deep } });
      await app.send('POST', `/plain?q=${deep}`);
      await app.send('POST', '/plain', { body: { note: 'x'.repeat(9000) } });
      await app.send('POST', '/plain', { body: 'password=hunter2', headers: { 'content-type': 'text/plain' } });

      const omitted = { path: '/plain', payload: { _omitted: expect.stringMatching(/nested/) } };
      const entries = await bus.entries();
      expect(entries).toMatchObject([
        omitted,
        omitted,
        { path: `/plain?q=${deep}` },
        { payload: { _truncated: true, bytes: 9020 } },
        {},
      ]);
      expect(JSON.stringify(entries)).not.toContain('hunter2');
      expect(app.errors).toEqual([]);
    });

    test('x-forwarded-for is followed only through trusted proxies', async () => {
      const recordedIp = async (trustedProxies) => {
        await using app = await startHost(undefined, { trustedProxies });
        await app.send('POST', '/plain', { headers: { 'x-forwarded-for': '192.0.2.1, 198.51.100.7, 10.0.0.2' } });
        return (await bus.entries())[0].ip;
      };

      expect(await recordedIp(undefined)).toBe('127.0.0.1');
      expect(await recordedIp(['10.0.0.0/8'])).toBe('127.0.0.1');
      expect(await recordedIp(['loopback', '10.0.0.0/8'])).toBe('198.51.100.7');
    });

    test('requests that share a callback never swap actors', async () => {
      await using app = await startHost(async ({ query }, events) => {
        await bus.sql`SELECT 1`;
        events.emit('thing.updated', query);
      });
      const headers = { 'x-together': '10' };
      await Promise.all(times(60, (at) => app.send('POST', `/plain?by=u-${at}`, { user: `u-${at}`, headers })));

      const entries = await bus.entries();
      expect(entries.map(({ actorId }) => actorId)).toEqual(entries.map(({ payload }) => payload.by));
      expect(new Set(entries.map(({ requestId }) => requestId)).size).toBe(60);
    });

    test('an event in a transaction is recorded only if the transaction commits', async () => {
      await using app = await startHost(({ body }, events) =>
        bus.sql.begin(async (tx) => {
          await withinTransaction(tx, () => events.emit('thing.updated', body));
          if (body.fail) throw new Error('rolled back');
        }),
      );
      await app.send('POST', '/plain', { body: { fail: true } });
      await app.send('POST', '/plain', { body: { fail: false } });

      expect(await bus.entries()).toMatchObject([
        { eventType: 'http.post', statusCode: 500 },
        { eventType: 'thing.updated', actorId: 'a-1', payload: { fail: false } },
      ]);
    });

    test('a handler that signs out, changes its body, or throws after answering changes neither row nor answer', async () => {
      await using app = await startHost((request, _, response) => {
        request.user = undefined;
        request.body.id = 1;
        response.status(201).send('made');
        throw new Error('too late');
      });

      expect(await app.send('POST', '/plain', { body: { name: 'x' } })).toEqual({ status: 201, text: 'made' });
      const entries = await bus.entries();
      expect(entries).toMatchObject([{ actorId: 'a-1', statusCode: 201 }]);
      expect(entries[0].payload).toEqual({ body: { name: 'x' } });
    });

    // Only Nest has a global prefix.
    if (framework !== 'Fastify')
      test('patterns match without the global prefix', async () => {
        await using app = await startHost(undefined, { prefix: 'api' });
        for (const path of ['/admin/things/7', '/admin/audit/export', '/nowhere'])
          await app.send('POST', `/api${path}`);

        expect((await bus.entries()).map(({ source, route }) => [source, route])).toEqual([
          ['admin-portal', '/api/admin/things/:id'],
          ['api', undefined],
        ]);
      });

    test('a request that the closing server cuts off is recorded by the time it has closed', async () => {
      const begun = Promise.withResolvers();
      {
        await using app = await startHost(() => new Promise(begun.resolve), { timeoutMs: 500 });
        app.send('DELETE', '/admin/things/7').catch(() => {});
        await begun.promise;
      }

      expect(await bus.entries()).toMatchObject([{ eventType: 'http.delete', actorId: 'a-1' }]);
    });

    test('a client that hangs up is still recorded', async () => {
      const hangUp = new AbortController();
      await using app = await startHost(async (request) => {
        hangUp.abort();
        await once(request.socket, 'close');
        await yieldToEventLoop();
      });
      await expect(app.send('DELETE', '/admin/things/7', { signal: hangUp.signal })).rejects.toThrow();
      await eventually(async () => expect(await bus.entries()).toHaveLength(1));

      expect(await bus.entries()).toMatchObject([{ eventType: 'http.delete', actorId: 'a-1', statusCode: 200 }]);
    });

    test('a capture that fails or hangs is reported with its entry, and the request is answered', async () => {
      await using app = await startHost((_, events) => events.emit('thing.updated', { pin: 1 }), { timeoutMs: 200 });
      await bus.sql.begin(async (tx) => {
        await tx`LOCK audit_outbox`;
        expect(await app.send('POST', '/plain')).toMatchObject({ status: 200 });
      });
      expect(app.errors).toMatchObject([
        {
          message: "Couldn't record thing.updated: it wasn't confirmed in 200 ms",
          entry: { payload: { pin: '[REDACTED]' } },
        },
        { message: expect.stringMatching(/^Couldn't record http\.post/) },
      ]);

      await using broken = await startHost(undefined, { outbox: () => bus.sql`INSERT INTO missing VALUES (1)` });
      expect(await broken.send('POST', '/plain')).toMatchObject({ status: 200 });
      expect(broken.errors).toMatchObject([
        { message: expect.stringMatching(/"missing" does not exist/), entry: { statusCode: 200 } },
      ]);
    });

    test('an event outside a request is written before the application has closed', async () => {
      {
        await using app = await startHost();
        app.events.emit('cart.expired', { id: 1 });
      }

      const entries = await bus.entries();
      expect(entries).toMatchObject([{ eventType: 'cart.expired', source: 'system' }]);
      expect(entries[0]).not.toHaveProperty('actorId');
    });
  });

  describe('the Fastify plugin', () => {
    async function startFastify(options, before = () => {}) {
      await bus.sql`TRUNCATE audit_outbox`;
      const app = Fastify();
      before(app);
      await app.register(fastifyAudit, { outbox: bus.sql, ...options });
      return app;
    }

    test('records a handler that sends by itself or hijacks the reply, and an earlier hook that answers', async () => {
      await using app = await startFastify({}, (early) =>
        early.addHook('onRequest', async ({ url }, reply) => (url === '/early' ? reply.code(401).send() : undefined)),
      );
      app.post('/sends', async (_, reply) => void reply.code(201).send({ made: true }));
      app.post('/hijacks', (_, reply) => void reply.hijack().raw.writeHead(202).end());
      const url = await app.listen({ host: '127.0.0.1', port: 0 });

      expect(await (await fetch(`${url}/sends`, { method: 'POST' })).json()).toEqual({ made: true });
      for (const path of ['/early', '/hijacks']) await fetch(url + path, { method: 'POST' });
      await eventually(async () =>
        expect((await bus.entries()).map((entry) => entry.statusCode).sort()).toEqual([201, 202, 401]),
      );
    });

    test("takes the application's own channels and ignore lists in place of the defaults", async () => {
      const events = new emitters.EventEmitter2();
      const lists = {
        ignorePaths: ['/ping/*'],
        ignoreEvents: ['cache.*'],
        channels: { '/desk/*': { source: 'desk' } },
      };
      await using app = await startFastify({ events, ...lists });
      app.post('/*', async ({ url }) => events.emit(url === '/desk' ? 'search.performed' : 'cache.cleared'));
      for (const url of ['/ping/1', '/desk', '/health']) {
        await app.inject({ method: 'POST', url });
        await app.audit.flush();
      }

      expect(await bus.entries()).toMatchObject([
        { eventType: 'search.performed', source: 'desk' },
        { eventType: 'http.post', path: '/health', source: 'api' },
      ]);
    });

    test('gives a context and writes nothing when it has no outbox', async () => {
      const onError = vi.fn();
      await using app = await startFastify({ outbox: false, onError, actor: () => ({ id: 'a-1' }) });
      app.post('/', async () => auditContext());
      const answer = await app.inject({ method: 'POST', url: '/' });
      await app.audit.flush();

      expect(answer.json()).toMatchObject({ actor: { id: 'a-1' }, ip: '127.0.0.1' });
      expect(onError).not.toHaveBeenCalled();
      expect(await bus.entries()).toEqual([]);
    });

    test('never runs the handler of a refused request, and records a failing stream as a 500', async () => {
      await using app = await startFastify();
      const ran = [];
      const onRequest = async (_, reply) => void reply.code(401).send();
      app.post('/guarded', { onRequest }, async () => ran.push('guarded'));
      app.post('/report', async (_, reply) => reply.send(createReadStream(join(import.meta.dirname, 'missing'))));
      const url = await app.listen({ host: '127.0.0.1', port: 0 });
      for (const path of ['/guarded', '/report']) {
        await (await fetch(url + path, { method: 'POST' })).text();
        await app.audit.flush();
      }

      expect(ran).toEqual([]);
      expect((await bus.entries()).map((entry) => entry.statusCode)).toEqual([401, 500]);
    });

    test("gives the context to a listener on the request's stream", async () => {
      await using app = await startFastify({ actor: () => ({ id: 'a-1' }) });
      const upload = new PassThrough();
      app.addContentTypeParser('*', (_request, _stream, done) => done(null));
      app.post('/upload', ({ raw }, reply) => {
        raw.on('end', () => reply.send({ by: auditContext().actor?.id })).resume();
        upload.end('the rest');
      });
      upload.write('the start');
      const url = await app.listen({ host: '127.0.0.1', port: 0 });
      const answer = await fetch(`${url}/upload`, { method: 'POST', body: upload, duplex: 'half' });

      expect(await answer.json()).toEqual({ by: 'a-1' });
    });

    test('records a handler that ends without answering after the client hangs up', async () => {
      const hangUp = new AbortController();
      await using app = await startFastify({ timeoutMs: 200, onError: () => {} });
      app.post('/quiet', async ({ socket }) => {
        hangUp.abort();
        await once(socket, 'close');
      });
      const url = await app.listen({ host: '127.0.0.1', port: 0 });
      await expect(fetch(`${url}/quiet`, { method: 'POST', signal: hangUp.signal })).rejects.toThrow();

      await eventually(async () => expect(await bus.entries()).toMatchObject([{ route: '/quiet', ip: '127.0.0.1' }]));
      expect((await bus.entries())[0]).not.toHaveProperty('statusCode');
    });

    test("records the request when the application's callbacks throw, and reports them on stderr", async () => {
      using stderr = vi.spyOn(console, 'error').mockImplementation(() => {});
      const fail = () => {
        throw new Error('no session');
      };
      await using app = await startFastify({
        actor: fail,
        onError: fail,
        requestId: ({ headers }) => headers['x-request-id'],
      });
      app.post('/', async () => ({}));
      await app.inject({ method: 'POST', url: '/', headers: { 'x-request-id': 'r'.repeat(2000) } });
      await app.audit.flush();

      expect(await bus.entries()).toMatchObject([{ actorType: 'anonymous', requestId: 'r'.repeat(1024) }]);
      expect(stderr).toHaveBeenCalledWith("@annals/client: Couldn't record the actor: no session");
    });
  });
});
