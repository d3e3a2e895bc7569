import { once } from 'node:events';
import { Agent, get } from 'node:http';
import { connect } from 'node:net';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { createContext, readSettings } from '@annals/runtime';
import { expect, test, vi } from 'vitest';
import { createServer, listen } from './server.ts';

test.each([
  ['not begun', false],
  ['half sent', true],
])('shutdown waits for a response that is %s, but not for the client to disconnect', async (_, isBegun) => {
  const context = createContext(readSettings({ ANNALS_PORT: '0' }));
  const server = createServer(context);
  const requested = Promise.withResolvers();
  const body = new PassThrough();
  server.get('/', (_request, reply) => {
    requested.resolve();
    return isBegun ? reply.send(body) : text(body);
  });
  const responded = once(get(await listen(server, context), { agent: new Agent({ keepAlive: true }) }), 'response');
  body.write('one ');
  await (isBegun ? responded : requested.promise);

  const closed = server.close();
  await vi.waitUntil(() => !server.server.listening);
  body.end('two');
  expect(await text((await responded)[0])).toBe('one two');
  await closed;
});

test('a client that stalls half way through a body gets a 408 and is disconnected', async () => {
  const context = createContext(readSettings({ ANNALS_PORT: '0' }));
  await using server = createServer(context);
  server.post('/', async () => 'read');
  expect(server.server.requestTimeout).toBe(300_000);
  Object.assign(server.server, { requestTimeout: 50, headersTimeout: 50, connectionsCheckingInterval: 10 });

  const socket = connect(Number(new URL(await listen(server, context)).port), '127.0.0.1');
  socket.write('POST / HTTP/1.1\r\nHost: annals\r\nContent-Type: application/json\r\nContent-Length: 9\r\n\r\n{');
  expect(await text(socket)).toMatch(/^HTTP\/1.1 408 .*"The request took too long to arrive"/s);
});
