import Negotiator from 'negotiator';
import manifest from '../../package.json' with { type: 'json' };
import type { Api } from '../api.ts';
import { renderReferencePage } from './reference-page.ts';
import type { ScalarScript } from './scalar-script.ts';

/** Adds the OpenAPI document and the API reference. Their libraries are loaded at the first request that needs them. */
export function addDocsRoutes(api: Api): void {
  const openRoute = { method: 'GET', needs: 'nothing' } as const;
  let document: Promise<object> | undefined;
  let script: Promise<ScalarScript> | undefined;

  api.add({
    ...openRoute,
    path: '/openapi.json',
    summary: "The OpenAPI document of this process's routes",
    responses: { 200: { description: 'An OpenAPI 3.1 document', types: ['application/json'] } },
    handle() {
      document ??= import('./openapi.ts').then((module) =>
        module.generateOpenApiDocument(api.routes, manifest.version),
      );
      return document;
    },
  });

  api.add({
    ...openRoute,
    path: '/docs',
    summary: "An interactive reference of this process's routes",
    responses: { 200: { description: 'The page', types: ['text/html'] } },
    async handle({ request, reply }) {
      const hasTrailingSlash = request.url.split('?', 1)[0]?.endsWith('/');
      const { html, contentSecurityPolicy } = renderReferencePage(hasTrailingSlash ? '../' : './');
      return reply
        .type('text/html; charset=utf-8')
        .headers({ 'content-security-policy': contentSecurityPolicy, 'referrer-policy': 'no-referrer' })
        .send(html);
    },
  });

  api.add({
    ...openRoute,
    path: '/docs/script.js',
    summary: 'The script of the interactive reference',
    responses: {
      200: { description: 'The script', types: ['text/javascript'] },
      304: { description: "The browser's cached copy is current" },
    },
    async handle({ request, reply }) {
      script ??= import('./scalar-script.ts').then((module) => module.loadScalarScript());
      const { plain, gzipped, etag } = await script;
      reply.headers({ etag, 'cache-control': 'no-cache', vary: 'accept-encoding' });
      if (request.headers['if-none-match'] === etag) return reply.code(304).send();
      reply.type('text/javascript; charset=utf-8');
      const acceptsGzip = new Negotiator(request).encoding(['gzip', 'identity']) === 'gzip';
      return acceptsGzip ? reply.header('content-encoding', 'gzip').send(gzipped) : reply.send(plain);
    },
  });
}
