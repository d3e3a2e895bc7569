// What `annals doctor` asks of the ledger. It changes nothing, so a log that hasn't begun is left so.
import { type Finding, fault, Outage, ok, risk, StartError } from '@annals/runtime';
import {
  type BackgroundVerification,
  checkSameLog,
  MismatchedStores,
  readBackgroundVerification,
  readSealBacklog,
  type Stores,
} from '@annals/store';
import { type Ledger, openSignedTree, TAMPERED, WRONG_KEY } from './ledger.ts';
import { isRolledBack } from './rollback.ts';

const LONGEST_UNSEALED_SECONDS = 60;

const KEY_FIX = 'Give it the key that the other processes have. If that is lost, see `annals ledger restart --help`';

function faultOf(error: unknown): Finding {
  if (error instanceof StartError) return fault(error.message, KEY_FIX);
  if (error instanceof Outage && error.message === WRONG_KEY)
    return fault("The ledger's key is not this log's", KEY_FIX);
  if (error instanceof Outage && error.message === TAMPERED)
    return fault('The ledger has been changed outside Annals', 'Run `annals verify`');
  throw error;
}

function examineVerification(result: BackgroundVerification | null): Finding[] {
  if (!result) return [];
  const { status, findings, isComplete } = result;
  const at = result.checkedAt.toISOString();
  if (status === 'clean') return [ok(`The background verifier found no problem in the round that ended at ${at}`)];
  if (status === 'failed') {
    const fix = "See the cause in the query process's log, and run `annals verify` once the stores can be read";
    return [risk(`The background verifier couldn't read the stores at ${at}`, fix)];
  }
  const problems = `${isComplete ? '' : 'at least '}${findings} ${findings === 1 ? 'problem' : 'problems'}`;
  return [
    fault(
      `The log has been changed: the background verifier found ${problems}, as of ${at}`,
      'Run `annals verify` to list the problems. After a repair, the next whole background round clears this fault',
    ),
  ];
}

async function examineRollback(ledger: Ledger): Promise<Finding> {
  if (!(await isRolledBack(ledger))) return ok('The log has not been rolled back');
  return fault(
    'The stores have been rolled back, so nothing is signed, expired or erased',
    'Run `annals verify` to see what was lost, and then `annals ledger restart`',
  );
}

/** Whether the stores can be read at all is another examination's to say. */
export async function examineLedger(stores: Stores, open: () => Promise<Ledger>): Promise<Finding[]> {
  const { postgres, clickhouse } = stores;
  const backlog = await postgres
    .isMigrated()
    .then((isMigrated) => (isMigrated ? readSealBacklog(postgres) : null))
    .catch(() => null);
  if (!backlog) return [];
  const hasClickHouse = await clickhouse.isMigrated().catch(() => false);
  try {
    if (hasClickHouse) await checkSameLog(stores);
  } catch (error) {
    if (error instanceof MismatchedStores) return [fault(error.what, error.fix)];
    throw error;
  }
  const ofVerifier = examineVerification(await readBackgroundVerification(postgres));
  if (!backlog.tip) return ofVerifier;
  const findings: Finding[] = [];
  try {
    const ledger = await open();
    openSignedTree(await ledger.current());
    findings.push(ok("The ledger's key is this log's"));
    if (hasClickHouse) findings.push(await examineRollback(ledger));
  } catch (error) {
    findings.push(faultOf(error));
  }
  const seconds = Math.round(backlog.waitingSeconds ?? 0);
  if (seconds > LONGEST_UNSEALED_SECONDS)
    findings.push(
      risk(`An entry has waited ${seconds} s to be sealed`, 'See that a storage process runs, and its /readyz'),
    );
  return [...findings, ...ofVerifier];
}
