import type { FastifyInstance, FastifyPluginAsync, FastifyRequest } from 'fastify';
import plugin from 'fastify-plugin';
import { type Audit, Capture } from './capture.ts';
import { addFastifyHooks } from './fastify-hooks.ts';
import type { CaptureOptions } from './options.ts';

export { DEFAULT_CHANNELS, IGNORED_EVENTS, IGNORED_PATHS, type OriginChannel } from './options.ts';

export type FastifyAuditOptions = CaptureOptions<FastifyRequest>;

declare module 'fastify' {
  interface FastifyInstance {
    audit: Audit;
  }
}

/** Gives each request a context, mirrors domain events, and records the mutations that emit none. Register it first. */
export const fastifyAudit: FastifyPluginAsync<FastifyAuditOptions> = plugin(
  async (app: FastifyInstance, options: FastifyAuditOptions) => {
    const capture = new Capture(options);
    addFastifyHooks(app, capture);
    app.decorate('audit', capture.audit);
    app.addHook('onClose', () => capture.close());
  },
  { name: '@annals/client' },
);
