import { gunzipSync } from 'node:zlib';
import { createContext, readSettings } from '@annals/runtime';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { Api } from '../api.ts';
import { createServer } from '../server.ts';
import { addDocsRoutes } from './routes.ts';

function setUp(...routes) {
  const server = createServer(createContext(readSettings({})));
  const api = new Api();
  for (const route of routes) api.add({ method: 'POST', summary: 'A route', needs: 'token', responses: {}, ...route });
  addDocsRoutes(api);
  api.serveOn(server, () => Promise.reject(new Error('The documentation needs no token')));
  return server;
}

test('the document says which scope a route needs, and whether its body may be left out', async () => {
  await using server = setUp(
    { path: '/required', needs: 'audit:admin', unbound: true, body: z.object({ name: z.string() }) },
    { path: '/optional', body: z.object({ name: z.string().optional() }) },
  );
  const { paths, components } = (await server.inject('/openapi.json')).json();
  expect(paths['/required'].post).toMatchObject({
    description: 'Needs audit:admin, on a token that is not bound to a tenant.',
    requestBody: { required: true, content: { 'application/json': { schema: { additionalProperties: false } } } },
  });
  expect(paths['/optional'].post.requestBody.required).toBe(false);
  expect(Object.keys(components.schemas)).toEqual(['Problem']);
});

test('the page may run only its own scripts, and may connect only to its own origin', async () => {
  await using server = setUp();
  const { headers, body } = await server.inject('/docs');
  const [, nonce] = /<script nonce="(.+?)"/.exec(body);
  expect(headers['content-security-policy'].split('; ')).toEqual(
    expect.arrayContaining(["default-src 'none'", `script-src 'nonce-${nonce}'`, "connect-src 'self'"]),
  );
  expect((await server.inject('/docs')).body).not.toContain(nonce);
});

test('the script is compressed for a browser that accepts gzip, and is not sent again while it is cached', async () => {
  await using server = setUp();
  const get = (headers) => server.inject({ url: '/docs/script.js', headers });
  const plain = await get({});
  expect(gunzipSync((await get({ 'accept-encoding': 'gzip' })).rawPayload).equals(plain.rawPayload)).toBe(true);
  expect(await get({ 'if-none-match': plain.headers.etag })).toMatchObject({ statusCode: 304, body: '' });
});
