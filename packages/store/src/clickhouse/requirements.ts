// Checks that a ClickHouse server is one on which Annals can keep its guarantees.
import { StartError } from '@annals/runtime';
import type { TableLayout } from './layout.ts';
import type { ClickHouseServer } from './server.ts';

const MIN_VERSION = { year: 26, month: 3 };

interface ServerDescription {
  version: string;
  databaseEngine: string;
  tableEngines: string[];
}

/** Throws a `StartError` if the server is too old, or copies the tables to replicas that Annals doesn't know of. */
export async function checkRequirements(
  { databaseName: name, cluster }: TableLayout,
  server: ClickHouseServer,
): Promise<void> {
  const [found] = await server.select<ServerDescription>(
    `SELECT version() AS version,
       (SELECT any(engine) FROM system.databases WHERE name = {name:String}) AS databaseEngine,
       (SELECT groupUniqArray(engine) FROM system.tables WHERE database = {name:String} AND name IN {tables:Array(String)}) AS tableEngines`,
    { name, tables: ['annals_migrations', 'audit_events', 'audit_events_local'] },
  );
  const { version = '', databaseEngine = '', tableEngines = [] } = found ?? {};
  const [year = 0, month = 0] = version.split('.').map(Number);
  if (year < MIN_VERSION.year || (year === MIN_VERSION.year && month < MIN_VERSION.month)) {
    throw new StartError(
      `${server.displayName} has version ${version}, and Annals needs ${MIN_VERSION.year}.${MIN_VERSION.month} or later`,
    );
  }
  const isReplicating = (engine: string): boolean => /^(?:Replicated|Shared)/.test(engine);
  const isExpected = (engine: string): boolean => Boolean(cluster?.isReplicated) && engine.startsWith('Replicated');
  const engine = [databaseEngine, ...tableEngines.filter((tableEngine) => !isExpected(tableEngine))].find(
    isReplicating,
  );
  if (!engine) return;
  throw new StartError(
    `${server.displayName} replicates the database ${name} by itself (engine ${engine}), so a read could miss rows. ` +
      "Annals doesn't run on ClickHouse Cloud or in a Replicated database. Use an Atomic database, and ANNALS_CLICKHOUSE_REPLICATED for replicas",
  );
}
