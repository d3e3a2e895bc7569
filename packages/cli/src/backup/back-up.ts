// Postgres goes first. Every batch that its copy calls done is then in ClickHouse's, and a restart adopts the later ones.
import { encryptPlainDeadLetters, type VerifiedState } from '@annals/ledger';
import { Outage } from '@annals/runtime';
import {
  CLICKHOUSE_VERSION,
  countEntries,
  dumpClickHouse,
  dumpPostgres,
  POSTGRES_VERSION,
  pairStores,
} from '@annals/store';
import { borrowLog } from '../open-ledger.ts';
import { Progress } from '../progress.ts';
import { printable, write } from '../terminal.ts';
import { BackupFolder, FORMAT, type Manifest, type StoreName } from './folder.ts';

/** A removal or a new key between the two copies would leave them at odds for good. */
const changesIn = ({ state: { removals, erasures, keys } }: VerifiedState): number =>
  removals.size + erasures.length + keys.length;

export async function backUp(path: string): Promise<void> {
  await using cleanUp = new AsyncDisposableStack();
  const { ledger, postgres, clickhouse } = await borrowLog(cleanUp);
  const before = await ledger.current();
  if (before.head.sweep !== null)
    throw new Outage('Retention or an erasure is removing rows. Run this again once `annals serve` has finished that');
  await encryptPlainDeadLetters({ ledger, postgres });
  const folder = new BackupFolder(path);
  await folder.create();
  const manifest: Manifest = {
    format: FORMAT,
    beganAt: new Date().toISOString(),
    origin: before.state.origin,
    publicKey: before.state.publicKey,
    logId: await pairStores({ postgres, clickhouse }),
    entries: await countEntries(postgres),
    postgres: { version: POSTGRES_VERSION, tables: {} },
    clickhouse: { version: CLICKHOUSE_VERSION, tables: {} },
  };

  using bar = new Progress('Backing up', false);
  async function save(store: StoreName, table: string, content: AsyncIterable<string | Uint8Array>): Promise<void> {
    bar.show(0, `Backing up ${table}`);
    manifest[store].tables[table] = await folder.save(store, table, content);
  }
  await dumpPostgres(postgres, (table, lines) => save('postgres', table, lines));
  await dumpClickHouse(clickhouse, async (table, bytes) => {
    await save('clickhouse', table, bytes);
    if (changesIn(await ledger.current()) !== changesIn(before))
      throw new Outage(`Rows were removed, or the ledger's key changed, meanwhile. Delete ${path}, and run this again`);
  });
  await folder.seal(manifest);
  bar.end();
  await write(
    `${printable(path)} has the log as it was at ${manifest.beganAt}. A restore needs the ledger's key too\n`,
  );
}
