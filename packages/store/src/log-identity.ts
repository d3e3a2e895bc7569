// ClickHouse and Postgres each hold a part of one log, and both store the log's id. Annals compares the ids before it
// uses the stores. Otherwise a wrong URL would let it run without the log's legal holds, keys or rows.
import { randomUUID } from 'node:crypto';
import { StartError } from '@annals/runtime';
import type { ClickHouse } from './clickhouse/connection.ts';
import { memoizeSuccess } from './memoize-success.ts';
import type { Postgres } from './postgres/connection.ts';
import type { Stores } from './stores.ts';

/** The stores hold different logs, or one holds a log and the other none. */
export class MismatchedStores extends StartError {
  readonly problem: string;
  readonly fix: string;

  constructor(what: string, fix: string) {
    super(`${what}. ${fix}`);
    this.problem = what;
    this.fix = fix;
  }
}

const HOW_TO_MOVE =
  'To move a store, run `annals backup FOLDER` with the old settings, and `annals restore --move FOLDER` with the new. ' +
  'If one is lost, restore a backup, or go on without it by `annals ledger restart`';

export async function readPostgresLogId(postgres: Postgres): Promise<string | null> {
  const [row] = await postgres.unguardedTransaction((sql) => sql<{ id: string }[]>`SELECT id FROM annals.log_identity`);
  return row?.id ?? null;
}

/**
 * Reads the ids of the newest generation. There are several if several processes started a new log at once. Postgres
 * holds the id that won.
 */
export async function readClickHouseLogIds(clickhouse: ClickHouse): Promise<{ ids: string[]; generation: number }> {
  const [newest] = await (await clickhouse.getUnguardedServer()).select<{ ids: string[]; generation: number }>(
    `SELECT groupArray(id) AS ids, generation FROM ${clickhouse.database}.log_identity
     GROUP BY generation ORDER BY generation DESC LIMIT 1`,
  );
  return newest ?? { ids: [], generation: 0 };
}

async function addIdToClickHouse(clickhouse: ClickHouse, id: string, generation: number): Promise<void> {
  const row = Buffer.from(JSON.stringify({ id, generation }));
  await (await clickhouse.getUnguardedServer()).insert(
    `INSERT INTO ${clickhouse.database}.log_identity FORMAT JSONEachRow`,
    [row],
  );
}

/** What a store holds of a log: the ledger origins that it knows, and whether it holds any data. */
interface StoreContents {
  origins: string[];
  isEmpty: boolean;
}

async function inspectClickHouse(clickhouse: ClickHouse): Promise<StoreContents> {
  const server = await clickhouse.getUnguardedServer();
  const heads = await server.select<{ origin: string }>(
    `SELECT DISTINCT origin FROM ${clickhouse.database}.tree_heads`,
  );
  const rows = await server.select(`SELECT 1 FROM ${clickhouse.database}.audit_events LIMIT 1`);
  return { origins: heads.map(({ origin }) => origin), isEmpty: heads.length + rows.length === 0 };
}

function inspectPostgres(postgres: Postgres): Promise<StoreContents & { isSigned: boolean }> {
  return postgres.unguardedTransaction(async (sql) => {
    const found = await sql<{ origin: string }[]>`
      SELECT substring(text FROM '"origin":"(annals/[0-9a-f]+)"') AS origin FROM annals.ledger_entries
      WHERE state = 'decree' AND text LIKE '%"kind":"origin"%'`;
    const signed = await sql`SELECT FROM annals.ledger WHERE checkpoint IS NOT NULL`;
    return { origins: found.map(({ origin }) => origin), isEmpty: found.length === 0, isSigned: signed.length > 0 };
  });
}

function buildMismatchError(inPostgres: StoreContents, inClickHouse: StoreContents): MismatchedStores {
  if (inPostgres.isEmpty && !inClickHouse.isEmpty)
    return new MismatchedStores(
      'ClickHouse holds a log, and Postgres has none',
      `Check ANNALS_POSTGRES_URL. ${HOW_TO_MOVE}`,
    );
  const check = 'Check ANNALS_CLICKHOUSE_URL, which must lead to one server or one cluster';
  if (inClickHouse.isEmpty)
    return new MismatchedStores('Postgres holds a log, and ClickHouse has none', `${check}. ${HOW_TO_MOVE}`);
  return new MismatchedStores(
    "ClickHouse and Postgres don't belong together: they hold different logs, or the log has moved out of one",
    `${check}, and ANNALS_POSTGRES_URL. ${HOW_TO_MOVE}`,
  );
}

/**
 * Returns the log's id, or `null` if the log has no id yet. It changes nothing, and throws `MismatchedStores` if the
 * stores don't belong together.
 */
export async function checkSameLog({ clickhouse, postgres }: Stores): Promise<string | null> {
  const id = await readPostgresLogId(postgres);
  if (id !== null && (await readClickHouseLogIds(clickhouse)).ids.includes(id)) return id;
  const inPostgres = await inspectPostgres(postgres);
  const inClickHouse = await inspectClickHouse(clickhouse);
  // New stores and stores from format 1 have no id, so the ledger's origin decides whether they belong together.
  const isUnsigned = !inPostgres.isSigned && inClickHouse.origins.length === 0;
  const isSameLog = isUnsigned
    ? inClickHouse.isEmpty || !inPostgres.isEmpty
    : inClickHouse.origins.some((origin) => inPostgres.origins.includes(origin));
  if (id === null && isSameLog) return null;
  // Another process may have created the log between two of these reads.
  if ((await readPostgresLogId(postgres)) !== id) return checkSameLog({ clickhouse, postgres });
  throw buildMismatchError(inPostgres, inClickHouse);
}

/** Like `checkSameLog`, but gives the log an id if it has none. */
export async function pairStores(stores: Stores): Promise<string> {
  const existingId = await checkSameLog(stores);
  if (existingId !== null) return existingId;
  const id = randomUUID();
  await addIdToClickHouse(stores.clickhouse, id, (await readClickHouseLogIds(stores.clickhouse)).generation);
  await stores.postgres.unguardedTransaction(
    (sql) => sql`INSERT INTO annals.log_identity (id) VALUES (${id}) ON CONFLICT DO NOTHING`,
  );
  return pairStores(stores);
}

/** Makes every later call to the stores wait until they are known to hold the same log. */
export function guardStores(stores: Stores): void {
  const ensurePaired = memoizeSuccess(async () => void (await pairStores(stores)));
  stores.clickhouse.guard = ensurePaired;
  // A Postgres that holds a log stays usable while ClickHouse is down. An empty one must stay empty, for a restore.
  stores.postgres.guard = memoizeSuccess(async () => {
    if ((await readPostgresLogId(stores.postgres)) === null) await ensurePaired();
  });
}

/** Pairs the two stores under a new id, whatever they hold. Afterwards, neither works with its previous partner. */
export async function forcePairStores({ clickhouse, postgres }: Stores): Promise<void> {
  const id = randomUUID();
  const { generation } = await readClickHouseLogIds(clickhouse);
  // In this order, a crash at any point leaves either the old pair or the new one working.
  await addIdToClickHouse(clickhouse, id, generation);
  await postgres.unguardedTransaction(
    (sql) => sql`INSERT INTO annals.log_identity (id) VALUES (${id}) ON CONFLICT (is_only) DO UPDATE SET id = ${id}`,
  );
  await addIdToClickHouse(clickhouse, id, generation + 1);
}
