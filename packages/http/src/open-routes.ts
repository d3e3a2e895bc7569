import type { Context } from '@annals/runtime';
import { z } from 'zod';
import type { Api } from './api.ts';
import { addDocsRoutes } from './docs/routes.ts';
import { Problem } from './problem.ts';

/** Adds the routes that every process has: the probes, the metrics and the API's documentation. None needs a token. */
export function addOpenRoutes(api: Api, { health, metrics }: Context): void {
  const openRoute = { method: 'GET', needs: 'nothing' } as const;

  api.add({
    ...openRoute,
    path: '/livez',
    summary: 'Whether this process runs',
    responses: { 200: { description: 'The process is running', schema: z.object({ status: z.literal('alive') }) } },
    handle: async () => ({ status: 'alive' }),
  });
  api.add({
    ...openRoute,
    path: '/readyz',
    summary: "Whether this process's stores and buses are attached",
    responses: {
      200: {
        description: 'Every store and bus is attached',
        schema: z.object({
          status: z.literal('ready'),
          checks: z.record(z.string(), z.string()),
          warnings: z.array(z.string()),
        }),
      },
      503: { description: 'A store or bus is not attached, and `detail` names it' },
    },
    async handle() {
      const { ready, checks, warnings } = await health.readiness();
      if (ready) return { status: 'ready', checks, warnings };
      const failed = Object.entries(checks).filter(([, state]) => state !== 'ok');
      throw new Problem(503, failed.map(([part, state]) => `${part}: ${state}`).join('; '), { checks, warnings });
    },
  });
  api.add({
    ...openRoute,
    path: '/metrics',
    summary: 'Metrics for Prometheus',
    responses: { 200: { description: "The metrics, in Prometheus's text format", types: ['text/plain'] } },
    handle: async ({ reply }) => reply.type(metrics.contentType).send(await metrics.metrics()),
  });
  addDocsRoutes(api);
}
