import type { Pipeline } from '@annals/ingest';
import { type Context, requireToken, type Server } from '@annals/runtime';
import { checkReadable, type Stores } from '@annals/store';
import { measureBacklogs } from './backlog-metrics.ts';
import { serveDeadLetters } from './dead-letters/routes.ts';
import { serveEvents } from './events/routes.ts';
import { relay } from './relay/relay.ts';
import { serveSources } from './sources.ts';

/** Adds the routes, and returns the work that goes on beside them until its signal aborts. */
export function serveQuery(
  server: Server,
  { clickhouse, postgres }: Stores,
  pipeline: Pipeline,
  adminToken: string,
  context: Context,
): (stop: AbortSignal) => Promise<void> {
  context.health.add('clickhouse', async () => void (await checkReadable(clickhouse)), { unlessPresent: true });
  context.health.add('postgres', async () => void (await postgres.answers()), { unlessPresent: true });
  server.register(async (scope) => {
    scope.addHook('onRequest', requireToken(adminToken));
    serveEvents(scope, clickhouse);
    serveDeadLetters(scope, postgres, pipeline, context.settings);
    serveSources(scope, postgres);
  });
  return (stop) => {
    void measureBacklogs(postgres, context, stop);
    return relay(postgres, pipeline, context, stop);
  };
}
