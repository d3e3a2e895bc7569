import { randomBytes } from 'node:crypto';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { Ledger } from '@annals/ledger';
import { remember } from '@annals/record';
import {
  type Context,
  createContext,
  describeError,
  ledgerSecrets,
  readSettings,
  type Settings,
  StartError,
} from '@annals/runtime';
import { checkSameLog, guardStores, type Stores } from '@annals/store';
import { LedgerKey } from '@annals/tlog';
import { secretFile, syncFolderOf } from './data-folder.ts';
import { openStores } from './open-stores.ts';

const KEY_FILE = 'ledger-key';

const keyOf = remember((secret) => new LedgerKey(secret));
const newSecret = (): string => randomBytes(32).toString('hex');

/** One a line, the newest first. */
async function secretsIn(file: string): Promise<string[]> {
  const bytes = await readFile(file).catch((error: unknown) => {
    throw new StartError(`ANNALS_LEDGER_KEY is not set, and ${file} can't be read (${describeError(error)})`);
  });
  const result = ledgerSecrets.safeParse(new TextDecoder().decode(bytes).replace(/\s+/g, ','));
  if (!result.success) throw new StartError(`${file} ${result.error.issues[0]?.message}`);
  return result.data;
}

export async function openLedger(
  stores: Stores,
  { settings, log }: Context,
  { makesKey }: { makesKey: boolean },
): Promise<Ledger> {
  const given = settings.ANNALS_LEDGER_KEY;
  const file = resolve(settings.ANNALS_DATA_DIR, KEY_FILE);
  if (!given && makesKey) {
    await secretFile(settings, KEY_FILE, newSecret());
    log.info({ file }, "The ledger's key is in a file. Back it up: without it, the log takes no more rows");
  }
  const keyring = async (): Promise<LedgerKey[]> => (given ?? (await secretsIn(file))).map(keyOf);
  await keyring();
  return new Ledger(stores, keyring, settings);
}

/** The server's settings, for a command that speaks for itself. */
export const quietContext = (): Context => createContext({ ...readSettings(process.env), ANNALS_LOG_LEVEL: 'silent' });

/** For a command that takes the server's settings. */
export async function borrowLedger(cleanUp: AsyncDisposableStack, makesKey = false): Promise<Ledger> {
  const context = quietContext();
  const { ANNALS_LEDGER_KEY: given, ANNALS_DATA_DIR: folder } = context.settings;
  // Asked first, since opening an embedded store would create it in a folder that was named by mistake.
  if (!given && !makesKey) await secretsIn(resolve(folder, KEY_FILE));
  return openLedger(await openStores(context, 'borrowStores', cleanUp), context, { makesKey });
}

/** For a command that would otherwise migrate stores that were named by mistake, and work on an empty log. */
export async function borrowLog(cleanUp: AsyncDisposableStack): Promise<Ledger> {
  const ledger = await borrowLedger(cleanUp);
  const { postgres, clickhouse } = ledger.stores;
  for (const [name, store] of [['Postgres', postgres] as const, ['ClickHouse', clickhouse] as const])
    if (!(await store.isMigrated()))
      throw new StartError(
        `${name} has no log of this version of Annals. Check the settings, or run \`annals migrate\``,
      );
  await checkSameLog(ledger.stores);
  return ledger;
}

/** For a command that begins the log if it is new. */
export async function borrowOrBeginLog(cleanUp: AsyncDisposableStack): Promise<Ledger> {
  const ledger = await borrowLedger(cleanUp);
  guardStores(ledger.stores);
  return ledger;
}

/** The old ones stay in the file, since a backup from before this needs them. */
export async function addKeyToFile({ ANNALS_DATA_DIR }: Settings): Promise<void> {
  const file = resolve(ANNALS_DATA_DIR, KEY_FILE);
  const secrets = [newSecret(), ...(await secretsIn(file))];
  await writeFile(`${file}.new`, `${secrets.join('\n')}\n`, { mode: 0o600, flush: true });
  await rename(`${file}.new`, file);
  await syncFolderOf(file);
}
