// What `annals doctor` asks of the stores. It changes nothing, so a store that isn't migrated is only reported.
import { type Finding, fault, ok, risk } from '@annals/runtime';
import type { ClickHouse } from './clickhouse/connection.ts';
import { checkWritable } from './clickhouse/insert-rows.ts';
import type { TableLayout } from './clickhouse/layout.ts';
import type { Server } from './clickhouse/server.ts';
import type { Postgres } from './postgres/connection.ts';
import { countOpenLetters } from './postgres/dead-letters.ts';
import { waitingOwnEvents } from './postgres/own-events.ts';
import { listRunningProcesses, NO_WORKER } from './postgres/processes.ts';
import { checkQuarantine } from './postgres/quarantine.ts';

const LEAST_FREE_SHARE = 0.1;

const unmigrated = (store: string): Finding =>
  risk(
    `${store} answers, and its schema is not up to date`,
    'Run `annals migrate`, or start `annals serve`, as a user who may create tables',
  );

const mustWork = (check: Promise<unknown>, what: string, fix: string): Promise<Finding> =>
  check.then(
    () => ok(what),
    (error: Error) => fault(error.message, fix),
  );

async function examineNode({ name: own, database, cluster }: TableLayout, node: Server): Promise<Finding[]> {
  const grants = {
    [`ALTER DELETE ON ${database}.*`]:
      "Retention and erasure can't remove rows as this user. Only the worker's user needs that right",
    'SELECT ON system.parts': "An erasure can't tell when its rows are off the disk, and never ends",
    'SELECT ON system.processes': 'A read that is given up may run on in ClickHouse',
    ...(cluster?.isReplicated && { [`SYSTEM SYNC REPLICA ON ${database}.*`]: 'Verify, exports and the feed fail' }),
  };
  const where = cluster ? `, on ${node.title}` : '';
  const findings: Finding[] = [];
  for (const [grant, harm] of Object.entries(grants))
    if (!(await node.isGranted(grant))) findings.push(risk(harm, `Grant ${grant}${where}`));
  // Not every user may see these two. An insert of no rows doesn't show the first.
  const stuck = await node
    .select('SELECT 1 FROM system.replicas WHERE database = {own:String} AND is_readonly', { own })
    .catch(() => []);
  if (stuck.length > 0) findings.push(fault(`Replicated tables are read-only${where}`, 'See that it reaches Keeper'));
  const disks = await node
    .select<{ name: string }>(`SELECT name FROM system.disks WHERE free_space < total_space * ${LEAST_FREE_SHARE}`)
    .catch(() => []);
  for (const { name } of disks)
    findings.push(risk(`Disk ${name} has less than a tenth free${where}`, 'Make room: merges need it too'));
  return findings;
}

export async function examineClickHouse(clickhouse: ClickHouse): Promise<Finding[]> {
  if (!(await clickhouse.isMigrated())) return [unmigrated('ClickHouse')];
  const table = `${clickhouse.database}.audit_events`;
  return [
    await mustWork(
      checkWritable(clickhouse),
      'ClickHouse takes rows',
      `Make sure that ${table} is there and writable, and grant INSERT on it`,
    ),
    await mustWork(
      clickhouse.checkReadable(),
      'ClickHouse gives rows',
      `Make sure that ${table} is there, and grant SELECT on it`,
    ),
    ...(await clickhouse.onEachNode((node) => examineNode(clickhouse.layout, node))).flat(),
  ];
}

async function examineDurability(postgres: Postgres): Promise<Finding[]> {
  const off = await postgres.transaction(
    (sql) => sql<{ name: string }[]>`
      SELECT name FROM pg_settings WHERE name IN ('fsync', 'synchronous_commit') AND setting = 'off' ORDER BY name`,
  );
  return off.map(({ name }) =>
    risk(`Postgres has ${name} off, so a crash can lose dead letters and ledger entries`, `Turn ${name} on`),
  );
}

/** A missing worker is a fault only while Annals is serving requests, since `doctor` is also run before a start. */
async function diagnoseWorkers(postgres: Postgres): Promise<Finding> {
  if ((await listRunningProcesses(postgres, 'worker')).length > 0) return ok('A worker is running');
  if ((await listRunningProcesses(postgres, 'query')).length === 0)
    return ok('Annals is stopped: no query process and no worker is running');
  return fault(NO_WORKER, 'Start `annals serve worker`, or `annals serve` with no roles');
}

export async function examinePostgres(postgres: Postgres): Promise<Finding[]> {
  if (!(await postgres.isMigrated())) return [unmigrated('Postgres')];
  const grant = 'Point at the primary, and grant SELECT, INSERT, UPDATE and DELETE on all tables in the schema annals';
  const findings = [await mustWork(checkQuarantine(postgres), 'Postgres takes dead letters', grant)];
  const lacking = await postgres.transaction(
    (sql) => sql<{ name: string }[]>`
      SELECT DISTINCT relname AS name FROM pg_class, unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) AS permission
      WHERE relnamespace = 'annals'::regnamespace AND relkind = 'r' AND relname <> 'migrations'
        AND NOT has_table_privilege(oid, permission) ORDER BY 1`,
  );
  if (lacking.length > 0) {
    return [...findings, fault(`Annals lacks a permission on ${lacking.map(({ name }) => name).join(', ')}`, grant)];
  }
  findings.push(...(await examineDurability(postgres)));
  for (const { reason, count } of await countOpenLetters(postgres)) {
    findings.push(risk(`Open dead letters for ${reason}: ${count}`, `See \`annals dlq list --reason ${reason}\``));
  }
  const { storage } = await waitingOwnEvents(postgres);
  if (storage > 0)
    findings.push(risk(`Own events that are not rows yet: ${storage}`, 'If they stay, see that a query process runs'));
  return [...findings, await diagnoseWorkers(postgres)];
}
