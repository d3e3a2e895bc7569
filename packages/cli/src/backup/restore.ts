import { encryptPlainDeadLetters, markRestored } from '@annals/ledger';
import { describeError, Outage, StartError } from '@annals/runtime';
import {
  CLICKHOUSE_VERSION,
  claimPostgres,
  isClickHouseEmpty,
  loadClickHouse,
  loadPostgres,
  maySetCounters,
  POSTGRES_VERSION,
  pairStoresAnew,
  type Stores,
} from '@annals/store';
import { borrowLedger } from '../open-ledger.ts';
import { Progress } from '../progress.ts';
import { printable, write } from '../terminal.ts';
import { BackupFolder, type Manifest, type StoreName } from './folder.ts';
import { findKeptStore } from './kept-store.ts';

const notEmpty = (store: string): StartError =>
  new StartError(`${store} is not empty. Stop Annals, and restore into a new database or data folder`);

const AFTER_A_MOVE = ['Check it with `annals verify`, and start Annals.'];
const AFTER_A_LOSS = [
  'Nothing more is signed, expired or erased until you have run `annals ledger restart`.',
  'Then `annals rewind` can read NATS and Kafka again, from before that time.',
  'Delete any export files that are left: no erasure would find the later ones.',
];
const ROTATE_AGAIN = 'The log is back at an earlier key. Run `annals ledger rotate` after the restart.';

async function fill(
  stores: Stores,
  folder: BackupFolder,
  manifest: Manifest,
  { isMove, kept }: { isMove: boolean; kept: StoreName | null },
  bar: Progress,
): Promise<void> {
  for (const table of kept === 'clickhouse' ? [] : Object.keys(manifest.clickhouse.tables)) {
    bar.show(0, `Restoring ${table}`);
    await loadClickHouse(stores.clickhouse, table, folder.open('clickhouse', table));
  }
  if (!isMove) await markRestored(stores.clickhouse, manifest.origin);
  function textOf(table: string): AsyncIterable<string> {
    bar.show(0, `Restoring ${table}`);
    return folder.open('postgres', table).setEncoding('utf8');
  }
  if (kept !== 'postgres') await loadPostgres(stores.postgres, textOf, { keepsExports: isMove });
}

/** Loads the backup into tables of the schema that it was made with. Returns whether its key is an earlier one. */
async function load(path: string, folder: BackupFolder, manifest: Manifest, move: boolean): Promise<boolean> {
  using bar = new Progress('Checking the backup', false);
  await folder.check(manifest);

  await using cleanUp = new AsyncDisposableStack();
  const { keyring, postgres, clickhouse } = await borrowLedger(cleanUp);
  if (manifest.postgres.version > POSTGRES_VERSION || manifest.clickhouse.version > CLICKHOUSE_VERSION)
    throw new StartError(`${path} is a backup of a newer schema than this Annals knows. Upgrade Annals`);
  const keyAt = (await keyring()).findIndex(({ publicKey }) => publicKey === manifest.publicKey);
  if (keyAt < 0)
    throw new StartError("Neither ANNALS_LEDGER_KEY nor ledger-key in the data folder holds this backup's key");
  postgres.upTo = manifest.postgres.version;
  clickhouse.schema.upTo = manifest.clickhouse.version;
  const kept = move ? await findKeptStore({ postgres, clickhouse }, manifest) : null;
  if (kept !== 'clickhouse' && !(await isClickHouseEmpty(clickhouse, Object.keys(manifest.clickhouse.tables))))
    throw notEmpty('ClickHouse');
  if (kept !== 'postgres' && !(await maySetCounters(postgres)))
    throw new StartError(
      "A restore needs UPDATE on all sequences in Postgres' schema annals. Grant that, or run it as their owner",
    );
  if (kept !== 'postgres' && !(await claimPostgres(postgres))) throw notEmpty('Postgres');

  await fill({ postgres, clickhouse }, folder, manifest, { isMove: move, kept }, bar).catch((error: unknown) => {
    const databases = kept ? 'the new database' : 'both databases';
    throw new Outage(`${describeError(error)}. The restore broke off: drop ${databases}, and run it again`);
  });
  bar.end();
  return keyAt > 0;
}

/** Brings the stores up to date and pairs them, so that `verify` and the other commands work on them at once. */
async function finish(): Promise<void> {
  await using cleanUp = new AsyncDisposableStack();
  const { ledger, postgres, clickhouse } = await borrowLedger(cleanUp);
  await clickhouse.migrate();
  await postgres.migrate();
  await pairStoresAnew({ postgres, clickhouse });
  await encryptPlainDeadLetters({ ledger, postgres });
}

export async function restore(path: string, { move = false }: { move?: boolean }): Promise<void> {
  const folder = new BackupFolder(path);
  const manifest = await folder.manifest();
  const hasEarlierKey = await load(path, folder, manifest, move);
  await finish();

  const next = move ? AFTER_A_MOVE : [...AFTER_A_LOSS, ...(hasEarlierKey ? [ROTATE_AGAIN] : [])];
  await write([`Restored ${printable(manifest.origin)} as it was at ${manifest.beganAt}.`, ...next, ''].join('\n'));
}
