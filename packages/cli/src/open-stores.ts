import type { Endpoints } from '@annals/embedded';
import { type Context, getTlsOptions } from '@annals/runtime';
import { ClickHouse, clickhouseTarget, guardStores, Postgres, type Stores } from '@annals/store';
import { dataFolder } from './data-folder.ts';

/**
 * The servers that the settings name, and an embedded one for each that they don't. `serve` runs those itself,
 * and any other command borrows them from it if it is running.
 */
export async function openStores(
  { settings, log }: Context,
  use: 'serveStores' | 'borrowStores',
  cleanUp: AsyncDisposableStack,
): Promise<Stores> {
  const { ANNALS_CLICKHOUSE_URL: clickhouseUrl, ANNALS_POSTGRES_URL: postgresUrl } = settings;
  let embedded: Endpoints = {};
  if (!clickhouseUrl || !postgresUrl) {
    const start = (await import('@annals/embedded'))[use];
    const wanted = { clickhouse: !clickhouseUrl, postgres: !postgresUrl };
    const started = await start(await dataFolder(settings), wanted, (sentence) => log.warn(sentence));
    embedded = cleanUp.adopt(started, () => started.close());
  }
  const clickhouse = new ClickHouse(clickhouseTarget(settings) ?? required(embedded.clickhouse));
  const postgres = new Postgres(
    postgresUrl ? { url: postgresUrl, tls: getTlsOptions('POSTGRES', settings) } : required(embedded.postgres),
  );
  cleanUp.defer(async () => void (await Promise.all([clickhouse.close(), postgres.close()])));
  const stores = { clickhouse, postgres };
  if (use === 'serveStores') guardStores(stores);
  return stores;
}

function required<T>(endpoint: T | undefined): T {
  if (endpoint === undefined) throw new Error('An embedded store was wanted and has no endpoint');
  return endpoint;
}
