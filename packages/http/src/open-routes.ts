import type { Context } from '@annals/runtime';
import { z } from 'zod';
import manifest from '../package.json' with { type: 'json' };
import type { Api } from './api.ts';
import { DOCS_POLICY, docsPage } from './docs-page.ts';
import { openApiDocument } from './openapi.ts';
import { Problem } from './problem.ts';

/** The routes that every process has, which need no token. */
export function addOpenRoutes(api: Api, { health, metrics }: Context): void {
  const open = { method: 'GET', needs: 'nothing' } as const;
  let document: object | undefined;
  let page: string | undefined;

  api.add({
    ...open,
    path: '/livez',
    summary: 'Whether this process runs',
    answers: { 200: { description: 'It does', schema: z.object({ status: z.literal('alive') }) } },
    handle: async () => ({ status: 'alive' }),
  });
  api.add({
    ...open,
    path: '/readyz',
    summary: "Whether this process's stores and buses are attached",
    answers: {
      200: {
        description: 'They are',
        schema: z.object({
          status: z.literal('ready'),
          checks: z.record(z.string(), z.string()),
          warnings: z.array(z.string()),
        }),
      },
      503: { description: "One isn't, and the problem names it" },
    },
    async handle() {
      const { ready, checks, warnings } = await health.readiness();
      if (ready) return { status: 'ready', checks, warnings };
      const faults = Object.entries(checks).filter(([, state]) => state !== 'ok');
      throw new Problem(503, faults.map(([part, state]) => `${part}: ${state}`).join('; '), { checks, warnings });
    },
  });
  api.add({
    ...open,
    path: '/metrics',
    summary: 'Metrics for Prometheus',
    answers: { 200: { description: 'In its text format', types: ['text/plain'] } },
    handle: async ({ reply }) => reply.type(metrics.contentType).send(await metrics.metrics()),
  });
  api.add({
    ...open,
    path: '/openapi.json',
    summary: "This process's routes, for tools",
    answers: { 200: { description: 'An OpenAPI 3.1 document', types: ['application/json'] } },
    handle: async () => (document ??= openApiDocument(api.routes, manifest.version)),
  });
  api.add({
    ...open,
    path: '/docs',
    summary: "This process's routes, for people",
    answers: { 200: { description: 'A page', types: ['text/html'] } },
    async handle({ reply }) {
      page ??= docsPage(api.routes);
      return reply.type('text/html; charset=utf-8').header('content-security-policy', DOCS_POLICY).send(page);
    },
  });
}
