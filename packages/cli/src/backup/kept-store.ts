// `restore --move` can replace one store alone. The other store already holds the log, and is kept as it is.
import { RESTORED_ROOT } from '@annals/ledger';
import { StartError } from '@annals/runtime';
import { countLedgerEntries, readClickHouseLogIds, readPostgresLogId, readTreeHeads, type Stores } from '@annals/store';
import type { BackupManifest, StoreName } from './folder.ts';

const createOutdatedError = (): StartError =>
  new StartError('The log has changed since this backup. Stop Annals, and take a new backup with the old settings');

/** Returns the configured store that already holds the backup's log, if any. Throws if that store has changed since. */
export async function findKeptStore(
  { clickhouse, postgres }: Stores,
  manifest: BackupManifest,
): Promise<StoreName | null> {
  const { logId, entries, origin } = manifest;
  if (logId === undefined || entries === undefined) return null;
  const isInPostgres = (await readPostgresLogId(postgres)) === logId;
  const isInClickHouse = (await readClickHouseLogIds(clickhouse)).ids.includes(logId);
  if (isInPostgres && isInClickHouse)
    throw new StartError(
      'Both stores already hold this log. Name a new, empty store in ANNALS_CLICKHOUSE_URL or ANNALS_POSTGRES_URL',
    );
  if (isInPostgres) {
    if ((await countLedgerEntries(postgres)) !== entries) throw createOutdatedError();
    return 'postgres';
  }
  if (!isInClickHouse) return null;
  const laterHeads = await readTreeHeads(clickhouse, origin, entries + 1);
  if (laterHeads.some((head) => head.origin === origin && head.root !== RESTORED_ROOT)) throw createOutdatedError();
  return 'clickhouse';
}
