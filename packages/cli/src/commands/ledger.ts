import { planRestart, restartLedger, rotateLedgerKey, WRONG_KEY } from '@annals/ledger';
import { fitsLength, LIMITS } from '@annals/record';
import { StartError } from '@annals/runtime';
import { checkSameLog, forcePairStores, MismatchedStores, type Stores } from '@annals/store';
import { addKeyToFile, createQuietContext, openLedgerForCommand, openOrCreateLog } from '../open-ledger.ts';
import { formatCount, write } from '../terminal.ts';

export async function printKeys(): Promise<void> {
  await using cleanUp = new AsyncDisposableStack();
  const { ledger } = await openOrCreateLog(cleanUp);
  const { state } = await ledger.current();
  await write(state.keys.map(({ verifierKey }) => `${verifierKey}\n`).join(''));
}

export async function rotateKey(): Promise<void> {
  await using cleanUp = new AsyncDisposableStack();
  const parts = await openOrCreateLog(cleanUp);
  // This fails before the key file is changed, if the file doesn't hold the log's key.
  await parts.ledger.current();
  const { settings } = createQuietContext();
  if (!settings.ANNALS_LEDGER_KEY) await addKeyToFile(settings);
  const [next] = await parts.keyring();
  if (!next) throw new StartError(WRONG_KEY);
  const publicKey = await rotateLedgerKey(parts, next);
  console.error('The ledger is signed with a new key. Back up its secret, and give auditors this public key:');
  await write(`${publicKey}\n`);
}

const isMismatched = (stores: Stores): Promise<boolean> =>
  checkSameLog(stores).then(
    () => false,
    (error: unknown) => error instanceof MismatchedStores || Promise.reject(error),
  );

export async function restartLog({
  reason,
  confirm,
  lostKey = false,
}: {
  reason: string;
  confirm?: number;
  lostKey?: boolean;
}): Promise<void> {
  if (!reason.trim() || !fitsLength(reason, LIMITS.nameCharacters))
    throw new StartError(`--reason must be 1 to ${LIMITS.nameCharacters} characters`);
  await using cleanUp = new AsyncDisposableStack();
  const parts = await openLedgerForCommand(cleanUp, lostKey);
  const plan = await planRestart(parts, lostKey, new AbortController().signal);
  const rows = plan.adoptions.reduce((sum, { leaves }) => sum + leaves, 0);
  const isNewPair = await isMismatched(parts);
  if (confirm !== rows) {
    const lines = [
      ...(isNewPair
        ? ["These stores don't hold the same log. This would pair them, and give up what the missing store held."]
        : []),
      `This would end ${plan.state.origin}, and continue the log under a new origin.`,
      `It would adopt ${formatCount(rows, 'row')} that ClickHouse has and the ledger doesn't, although nothing shows that Annals stored those rows.`,
      'Retention would resume at once. If the stores have lost a hold, place it again first. If they have lost an erasure, repeat it afterwards.',
      ...(plan.key
        ? []
        : [
            'Without the old key, a row that was erased can be stored again, and open dead letters can only be discarded.',
          ]),
    ];
    await write(`${lines.join('\n')}\n`);
    throw new StartError(`Nothing was changed. To go on, add --confirm ${rows}`);
  }
  const publicKey = await restartLedger(parts, plan, reason);
  // This is also how a log goes on beside a new store, when the old one is lost and there is no backup.
  if (isNewPair) await forcePairStores(parts);
  console.error('The log continues under a new origin. Give auditors its public key:');
  await write(`${publicKey}\n`);
}
