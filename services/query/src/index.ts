import type { Pipeline } from '@annals/ingest';
import { type Api, type Context, repeat } from '@annals/runtime';
import { pruneReads, type Stores } from '@annals/store';
import { measureBacklogs } from './backlog-metrics.ts';
import { addDeadLetterRoutes } from './dead-letters/routes.ts';
import { addEventRoutes } from './events/routes.ts';
import { addStatsRoute } from './events/stats-route.ts';
import { openFiles } from './exports/files.ts';
import { addExportRoutes } from './exports/routes.ts';
import { runExports } from './exports/workers.ts';
import { addKeyRoutes } from './keys.ts';
import { addOcsfRoute } from './ocsf/route.ts';
import { ReadingRoom } from './reading-room.ts';
import { relay } from './relay/relay.ts';
import { addSourcesRoute } from './sources.ts';

const PRUNE_EVERY_MS = 10 * 60_000;

/** Adds the routes, and returns the work that goes on beside them until its signal aborts. */
export async function serveQuery(
  api: Api,
  stores: Stores,
  pipeline: Pipeline,
  context: Context,
): Promise<(stop: AbortSignal) => Promise<void>> {
  const { clickhouse, postgres } = stores;
  const { health, settings } = context;
  health.add('clickhouse', async () => void (await clickhouse.checkReadable()), { unlessPresent: true });
  health.add('postgres', async () => void (await postgres.answers()), { unlessPresent: true });

  const room = new ReadingRoom(stores, settings);
  const exporting = { postgres, room, files: await openFiles(settings), context };
  addEventRoutes(api, room);
  addStatsRoute(api, room);
  addOcsfRoute(api, room);
  addExportRoutes(api, exporting);
  addKeyRoutes(api, postgres, settings);
  addDeadLetterRoutes(api, postgres, pipeline, settings);
  addSourcesRoute(api, postgres);

  return async (stop) => {
    void measureBacklogs(postgres, context, stop);
    void repeat(PRUNE_EVERY_MS, stop, () => pruneReads(postgres).catch(() => {}));
    await Promise.all([relay(postgres, pipeline, context, stop), runExports(exporting, stop)]);
  };
}
