import { encryptPlainDeadLetters, markRestored } from '@annals/ledger';
import { describeError, Outage, StartError } from '@annals/runtime';
import {
  CLICKHOUSE_SCHEMA_VERSION,
  forcePairStores,
  isClickHouseEmpty,
  loadClickHouse,
  loadPostgres,
  maySetSequences,
  POSTGRES_SCHEMA_VERSION,
  reservePostgresForRestore,
  type Stores,
} from '@annals/store';
import { openLedgerForCommand } from '../open-ledger.ts';
import { Progress } from '../progress.ts';
import { escapeControls, write } from '../terminal.ts';
import { BackupFolder, type BackupManifest, type StoreName } from './folder.ts';
import { findKeptStore } from './kept-store.ts';

const createNotEmptyError = (store: string): StartError =>
  new StartError(`${store} is not empty. Stop Annals, and restore into a new database or data folder`);

const NEXT_STEPS_AFTER_MOVE = ['Check it with `annals verify`, and start Annals.'];
const NEXT_STEPS_AFTER_LOSS = [
  'Annals signs no checkpoints, and retention and erasure are paused, until you have run `annals ledger restart`.',
  'Then `annals rewind` can read NATS and Kafka again, from before that time.',
  'Delete any export files that are left. An erasure would not find those that were written after the backup.',
];
const ROTATE_AGAIN = 'The log is back at an earlier key. Run `annals ledger rotate` after the restart.';

async function fillStores(
  stores: Stores,
  folder: BackupFolder,
  manifest: BackupManifest,
  { isMove, kept }: { isMove: boolean; kept: StoreName | null },
  bar: Progress,
): Promise<void> {
  for (const table of kept === 'clickhouse' ? [] : Object.keys(manifest.clickhouse.tables)) {
    bar.show(0, `Restoring ${table}`);
    await loadClickHouse(stores.clickhouse, table, folder.open('clickhouse', table));
  }
  if (!isMove) await markRestored(stores.clickhouse, manifest.origin);
  function openPostgresTable(table: string): AsyncIterable<string> {
    bar.show(0, `Restoring ${table}`);
    return folder.open('postgres', table).setEncoding('utf8');
  }
  if (kept !== 'postgres') await loadPostgres(stores.postgres, openPostgresTable, { keepsExports: isMove });
}

/**
 * Loads the backup into tables of the schema version that it was made with. Returns whether the ledger's key has been
 * rotated since the backup.
 */
async function loadBackup(
  path: string,
  folder: BackupFolder,
  manifest: BackupManifest,
  move: boolean,
): Promise<boolean> {
  using bar = new Progress('Checking the backup', false);
  await folder.check(manifest);

  await using cleanUp = new AsyncDisposableStack();
  const { keyring, postgres, clickhouse } = await openLedgerForCommand(cleanUp);
  if (manifest.postgres.version > POSTGRES_SCHEMA_VERSION || manifest.clickhouse.version > CLICKHOUSE_SCHEMA_VERSION)
    throw new StartError(`${path} is a backup of a newer schema than this Annals knows. Upgrade Annals`);
  const keyIndex = (await keyring()).findIndex(({ publicKey }) => publicKey === manifest.publicKey);
  if (keyIndex < 0)
    throw new StartError("Neither ANNALS_LEDGER_KEY nor ledger-key in the data folder holds this backup's key");
  postgres.targetVersion = manifest.postgres.version;
  clickhouse.schema.targetVersion = manifest.clickhouse.version;
  const kept = move ? await findKeptStore({ postgres, clickhouse }, manifest) : null;
  if (kept !== 'clickhouse' && !(await isClickHouseEmpty(clickhouse, Object.keys(manifest.clickhouse.tables))))
    throw createNotEmptyError('ClickHouse');
  if (kept !== 'postgres' && !(await maySetSequences(postgres)))
    throw new StartError(
      "A restore needs UPDATE on all sequences in Postgres' schema annals. Grant that, or run it as their owner",
    );
  if (kept !== 'postgres' && !(await reservePostgresForRestore(postgres))) throw createNotEmptyError('Postgres');

  await fillStores({ postgres, clickhouse }, folder, manifest, { isMove: move, kept }, bar).catch((error: unknown) => {
    const databases = kept ? 'the new database' : 'both databases';
    throw new Outage(`${describeError(error)}. The restore broke off: drop ${databases}, and run it again`);
  });
  bar.end();
  return keyIndex > 0;
}

/** Brings the stores up to date and pairs them, so that `verify` and the other commands work on them at once. */
async function migrateAndPair(): Promise<void> {
  await using cleanUp = new AsyncDisposableStack();
  const { ledger, postgres, clickhouse } = await openLedgerForCommand(cleanUp);
  await clickhouse.migrate();
  await postgres.migrate();
  await forcePairStores({ postgres, clickhouse });
  await encryptPlainDeadLetters({ ledger, postgres });
}

export async function restore(path: string, { move = false }: { move?: boolean }): Promise<void> {
  const folder = new BackupFolder(path);
  const manifest = await folder.readManifest();
  const hasEarlierKey = await loadBackup(path, folder, manifest, move);
  await migrateAndPair();

  const nextSteps = move ? NEXT_STEPS_AFTER_MOVE : [...NEXT_STEPS_AFTER_LOSS, ...(hasEarlierKey ? [ROTATE_AGAIN] : [])];
  await write(
    [`Restored ${escapeControls(manifest.origin)} as it was at ${manifest.beganAt}.`, ...nextSteps, ''].join('\n'),
  );
}
