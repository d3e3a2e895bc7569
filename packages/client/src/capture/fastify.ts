import type { FastifyInstance, FastifyPluginAsync, FastifyRequest } from 'fastify';
import plugin from 'fastify-plugin';
import { type Audit, Capture } from './capture.ts';
import { addFastifyHooks } from './fastify-hooks.ts';
import type { CaptureOptions } from './options.ts';

export { DEFAULT_CHANNELS, IGNORED_EVENTS, IGNORED_PATHS, type OriginChannel } from './options.ts';

/** The options of the `fastifyAudit` plugin. */
export type FastifyAuditOptions = CaptureOptions<FastifyRequest>;

declare module 'fastify' {
  interface FastifyInstance {
    /** Appends entries with the options of `fastifyAudit`, and waits for its writes. */
    audit: Audit;
  }
}

/**
 * A Fastify plugin that gives each request an audit context, and writes each domain event to the outbox. A POST, PUT,
 * PATCH or DELETE that emits no event gets one row of its own, such as `http.patch`.
 *
 * Register the plugin before other hooks and routes. Close the application before the pool, because closing waits for
 * the last writes.
 *
 * @example
 * await app.register(fastifyAudit, { outbox: pool, events, producer: 'shop' });
 */
export const fastifyAudit: FastifyPluginAsync<FastifyAuditOptions> = plugin(
  async (app: FastifyInstance, options: FastifyAuditOptions) => {
    const capture = new Capture(options);
    addFastifyHooks(app, capture);
    app.decorate('audit', capture.audit);
    app.addHook('onClose', () => capture.close());
  },
  { name: '@annals/client' },
);
