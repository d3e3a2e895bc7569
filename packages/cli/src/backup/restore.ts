import { createInterface } from 'node:readline';
import { markRestored } from '@annals/custody';
import { StartError } from '@annals/runtime';
import {
  isClickHouseEmpty,
  isPostgresEmpty,
  loadClickHouse,
  loadPostgres,
  maySetCounters,
  POSTGRES_VERSION,
} from '@annals/store';
import { borrowLedger } from '../open-ledger.ts';
import { Progress } from '../progress.ts';
import { printable, write } from '../terminal.ts';
import { BackupFolder } from './folder.ts';

const notEmpty = (store: string): StartError =>
  new StartError(`${store} is not empty. Stop Annals, and restore into a new database or data folder`);

export async function restore(path: string, { move }: { move?: boolean }): Promise<void> {
  const folder = new BackupFolder(path);
  const manifest = await folder.manifest();
  using bar = new Progress('Checking the backup', false);
  await folder.check(manifest);

  await using cleanUp = new AsyncDisposableStack();
  const ledger = await borrowLedger(cleanUp);
  const { postgres, clickhouse } = ledger.stores;
  if (manifest.postgres.version > POSTGRES_VERSION || manifest.clickhouse.version > clickhouse.schema.newest)
    throw new StartError(`${path} is a backup of a newer schema than this Annals knows. Upgrade Annals`);
  if (!(await ledger.keyring()).some(({ publicKey }) => publicKey === manifest.publicKey))
    throw new StartError("Neither ANNALS_LEDGER_KEY nor ledger-key in the data folder holds this backup's key");
  // An older backup goes into the tables of its own time. The next start migrates those like any others.
  postgres.upTo = manifest.postgres.version;
  clickhouse.schema.upTo = manifest.clickhouse.version;
  const tables = Object.keys(manifest.clickhouse.tables);
  if (!(await isPostgresEmpty(postgres))) throw notEmpty('Postgres');
  if (!(await isClickHouseEmpty(clickhouse, tables))) throw notEmpty('ClickHouse');
  if (!(await maySetCounters(postgres)))
    throw new StartError(
      "A restore needs UPDATE on all sequences in Postgres' schema annals. Grant that, or run it as their owner",
    );

  // With the signed trees first and Postgres last, stores that are half restored can't pass for a new log.
  for (const table of tables.toReversed()) {
    bar.show(0, `Restoring ${table}`);
    await loadClickHouse(clickhouse, table, folder.open('clickhouse', table));
  }
  if (!move) await markRestored(clickhouse, manifest.origin);
  const isLoaded = await loadPostgres(postgres, (table) => {
    bar.show(0, `Restoring ${table}`);
    return createInterface({ input: folder.open('postgres', table) });
  });
  if (!isLoaded) throw notEmpty('Postgres');
  bar.end();

  const next = move
    ? ['Check it with `annals verify`, and start Annals.']
    : [
        'Nothing more is signed, expired or erased until you have run `annals ledger restart`.',
        'Then `annals rewind` can read NATS and Kafka again, from before that time.',
      ];
  await write([`Restored ${printable(manifest.origin)} as it was at ${manifest.beganAt}.`, ...next, ''].join('\n'));
}
