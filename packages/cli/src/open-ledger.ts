import { randomBytes } from 'node:crypto';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { createLedgerParts, type LedgerParts } from '@annals/ledger';
import { memoize } from '@annals/record';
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
import { ensureSecretFile, syncParentFolder } from './data-folder.ts';
import { openStores } from './open-stores.ts';

const KEY_FILE = 'ledger-key';

const deriveKey = memoize((secret) => new LedgerKey(secret));
const newSecret = (): string => randomBytes(32).toString('hex');

/** The file has one secret on each line, newest first. */
async function readSecrets(file: string): Promise<string[]> {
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
): Promise<LedgerParts> {
  const configuredSecrets = settings.ANNALS_LEDGER_KEY;
  const file = resolve(settings.ANNALS_DATA_DIR, KEY_FILE);
  if (!configuredSecrets && makesKey) {
    await ensureSecretFile(settings, KEY_FILE, newSecret());
    log.info({ file }, "The ledger's key is in a file. Back it up: without it, the log takes no more rows");
  }
  const keyring = async (): Promise<LedgerKey[]> => (configuredSecrets ?? (await readSecrets(file))).map(deriveKey);
  await keyring();
  return createLedgerParts(stores, keyring, settings);
}

/** Creates a context from the server's settings with logging off, for a command that prints its own output. */
export const createQuietContext = (): Context =>
  createContext({ ...readSettings(process.env), ANNALS_LOG_LEVEL: 'silent' });

/** Opens the ledger for a command that takes the server's settings. It doesn't check what the stores hold. */
export async function openLedgerForCommand(cleanUp: AsyncDisposableStack, makesKey = false): Promise<LedgerParts> {
  const context = createQuietContext();
  const { ANNALS_LEDGER_KEY: configuredSecrets, ANNALS_DATA_DIR: folder } = context.settings;
  // The key is checked first, because opening an embedded store would create that store in a folder that was named by
  // mistake.
  if (!configuredSecrets && !makesKey) await readSecrets(resolve(folder, KEY_FILE));
  return openLedger(await openStores(context, 'borrowStores', cleanUp), context, { makesKey });
}

/**
 * Opens the ledger, and throws unless the stores already hold a log. A command would otherwise migrate stores that were
 * named by mistake, and work on an empty log.
 */
export async function openExistingLog(cleanUp: AsyncDisposableStack): Promise<LedgerParts> {
  const parts = await openLedgerForCommand(cleanUp);
  const { postgres, clickhouse } = parts;
  for (const [name, store] of [['Postgres', postgres] as const, ['ClickHouse', clickhouse] as const])
    if (!(await store.isMigrated()))
      throw new StartError(
        `${name} has no log of this version of Annals. Check the settings, or run \`annals migrate\``,
      );
  await checkSameLog(parts);
  return parts;
}

/** Opens the ledger for a command that may begin the log, if the stores are new. */
export async function openOrCreateLog(cleanUp: AsyncDisposableStack): Promise<LedgerParts> {
  const parts = await openLedgerForCommand(cleanUp);
  guardStores(parts);
  return parts;
}

/** The old secrets stay in the file, because an earlier backup needs them. */
export async function addKeyToFile({ ANNALS_DATA_DIR }: Settings): Promise<void> {
  const file = resolve(ANNALS_DATA_DIR, KEY_FILE);
  const secrets = [newSecret(), ...(await readSecrets(file))];
  await writeFile(`${file}.new`, `${secrets.join('\n')}\n`, { mode: 0o600, flush: true });
  await rename(`${file}.new`, file);
  await syncParentFolder(file);
}
