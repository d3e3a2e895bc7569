// A move may replace only one store. The other already holds the log, and stays as it is.
import { RESTORED_ROOT } from '@annals/ledger';
import { StartError } from '@annals/runtime';
import { countEntries, readClickHouseLogIds, readPostgresLogId, readTreeHeads, type Stores } from '@annals/store';
import type { Manifest, StoreName } from './folder.ts';

const outdated = (): StartError =>
  new StartError('The log has changed since this backup. Stop Annals, and take a new one with the old settings');

/** The store that this backup was made from, if one of the two still is that. */
export async function findKeptStore({ clickhouse, postgres }: Stores, manifest: Manifest): Promise<StoreName | null> {
  const { logId, entries, origin } = manifest;
  if (logId === undefined || entries === undefined) return null;
  const isInPostgres = (await readPostgresLogId(postgres)) === logId;
  const isInClickHouse = (await readClickHouseLogIds(clickhouse)).ids.includes(logId);
  if (isInPostgres && isInClickHouse)
    throw new StartError(
      'Both stores already hold this log. Name a new one in ANNALS_CLICKHOUSE_URL or ANNALS_POSTGRES_URL',
    );
  if (isInPostgres) {
    if ((await countEntries(postgres)) !== entries) throw outdated();
    return 'postgres';
  }
  if (!isInClickHouse) return null;
  const later = await readTreeHeads(clickhouse, origin, entries + 1);
  if (later.some((head) => head.origin === origin && head.root !== RESTORED_ROOT)) throw outdated();
  return 'clickhouse';
}
