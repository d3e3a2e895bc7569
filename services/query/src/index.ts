import { type Context, requireToken, type Server } from '@annals/runtime';
import { checkReadable, type Stores } from '@annals/store';
import { serveEvents } from './event-routes.ts';

export function serveQuery(server: Server, stores: Stores, adminToken: string, { health }: Context): void {
  health.add('clickhouse', async () => void (await checkReadable(stores.clickhouse)));
  server.register(async (scope) => {
    scope.addHook('onRequest', requireToken(adminToken));
    serveEvents(scope, stores.clickhouse);
  });
}
