// The ledger's checks for `annals doctor`. They change nothing, so they don't begin a log that is empty.
import { type Finding, fault, Outage, ok, risk, StartError } from '@annals/runtime';
import {
  type BackgroundVerification,
  checkSameLog,
  MismatchedStores,
  readBackgroundVerification,
  readSealBacklog,
  type Stores,
} from '@annals/store';
import { openSignedTree, TAMPERED, WRONG_KEY } from './ledger.ts';
import { isRolledBack, type RollbackDependencies } from './rollback.ts';

const MAX_UNSEALED_SECONDS = 60;

const KEY_FIX = 'Give it the key that the other processes have. If that is lost, see `annals ledger restart --help`';

function explainError(error: unknown): Finding {
  if (error instanceof StartError) return fault(error.message, KEY_FIX);
  if (error instanceof Outage && error.message === WRONG_KEY)
    return fault("The ledger's key is not this log's", KEY_FIX);
  if (error instanceof Outage && error.message === TAMPERED)
    return fault('The ledger has been changed outside Annals', 'Run `annals verify`');
  throw error;
}

function diagnoseVerification(result: BackgroundVerification | null): Finding[] {
  if (!result) return [];
  const { status, findings, isComplete } = result;
  const at = result.checkedAt.toISOString();
  if (status === 'clean') return [ok(`The background verifier found no problem in the round that ended at ${at}`)];
  if (status === 'failed') {
    const fix = "See the cause in the worker process's log, and run `annals verify` once the stores can be read";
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

async function diagnoseRollback(dependencies: RollbackDependencies): Promise<Finding> {
  if (!(await isRolledBack(dependencies))) return ok('The log has not been rolled back');
  return fault(
    'The stores have been rolled back, so nothing is signed, expired or erased',
    'Run `annals verify` to see what was lost, and then `annals ledger restart`',
  );
}

/** Returns no findings if Postgres can't be read, because another check reports that. */
export async function diagnoseLedger(stores: Stores, open: () => Promise<RollbackDependencies>): Promise<Finding[]> {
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
    if (error instanceof MismatchedStores) return [fault(error.problem, error.fix)];
    throw error;
  }
  const verifierFindings = diagnoseVerification(await readBackgroundVerification(postgres));
  if (!backlog.tip) return verifierFindings;
  const findings: Finding[] = [];
  try {
    const dependencies = await open();
    openSignedTree(await dependencies.ledger.current());
    findings.push(ok("The ledger's key is this log's"));
    if (hasClickHouse) findings.push(await diagnoseRollback(dependencies));
  } catch (error) {
    findings.push(explainError(error));
  }
  const seconds = Math.round(backlog.waitingSeconds ?? 0);
  if (seconds > MAX_UNSEALED_SECONDS)
    findings.push(
      risk(`An entry has waited ${seconds} s to be sealed`, 'See that a storage process runs, and its /readyz'),
    );
  return [...findings, ...verifierFindings];
}
