// Brings every node's schema up to date. Each node is migrated directly, because `ON CLUSTER` would need Keeper.
import { Outage, StartError } from '@annals/runtime';
import { listPendingMigrations, type NumberedMigration } from '../migration.ts';
import type { Cluster, TableLayout } from './layout.ts';
import { buildMigrations } from './migrations.ts';
import { checkRequirements } from './requirements.ts';
import type { ClickHouseServer } from './server.ts';

const ONE_SERVER = 'one server';

interface NodePosition {
  shard: number;
  /** The shard's number and the replica's number, which together identify the node. */
  replicaKey: string;
  /** How many shards and nodes the cluster has. */
  shardCount: number;
  nodeCount: number;
  /**
   * The layout that the node's tables must have been created for. It is stored as the comment of `annals_migrations`
   * and compared at every start, so its wording must never change.
   */
  description: string;
}

interface NodeState extends NodePosition {
  server: ClickHouseServer;
  /** The schema version, or `null` if the node has no `annals_migrations` table. */
  version: number | null;
}

/** A row of `system.clusters`. The members are named after the query's aliases. */
interface ClusterMember {
  shard: number;
  replica: number;
  weight: number;
  /** 1 if this is the node that was asked. */
  isSelf: number;
  /** 1 if `internal_replication` is on. */
  copiesItself: number;
}

async function findPosition({ name, isReplicated }: Cluster, server: ClickHouseServer): Promise<NodePosition> {
  const members = await server.select<ClusterMember>(
    `SELECT shard_num AS shard, replica_num AS replica, shard_weight AS weight, is_local AS isSelf,
       internal_replication AS copiesItself FROM system.clusters WHERE cluster = {name:String}`,
    { name },
  );
  const self = members.find(({ isSelf }) => isSelf);
  if (!self) throw new StartError(`ANNALS_CLICKHOUSE_CLUSTER names no cluster that ${server.displayName} is a part of`);
  if (members.some(({ weight }) => weight !== 1))
    throw new StartError('ANNALS_CLICKHOUSE_CLUSTER must name a cluster whose shards all have the weight 1');
  if (members.some(({ replica, copiesItself }) => replica > 1 && !(isReplicated && copiesItself)))
    throw new StartError(
      'ANNALS_CLICKHOUSE_REPLICATED and internal_replication must be true for a shard with replicas',
    );
  const shardCount = Math.max(...members.map(({ shard }) => shard));
  const description = `${isReplicated ? 'replicated ' : ''}shard ${self.shard} of ${shardCount} in the cluster ${name}`;
  return {
    shard: self.shard,
    replicaKey: `${self.shard} ${self.replica}`,
    shardCount,
    nodeCount: members.length,
    description,
  };
}

async function inspectNode(layout: TableLayout, server: ClickHouseServer): Promise<NodeState> {
  const { databaseName: name, database, cluster } = layout;
  await checkRequirements(layout, server);
  const position = cluster
    ? await findPosition(cluster, server)
    : { shard: 1, replicaKey: '', shardCount: 1, nodeCount: 1, description: ONE_SERVER };
  const [migrationsTable] = await server.select<{ comment: string }>(
    "SELECT comment FROM system.tables WHERE database = {name:String} AND name = 'annals_migrations'",
    { name },
  );
  if (!migrationsTable) return { ...position, server, version: null };
  // A row's shard depends on the number of shards. Under another layout, its later versions would go to another shard.
  if (migrationsTable.comment !== position.description) {
    throw new StartError(
      `${server.displayName} has tables for ${migrationsTable.comment || ONE_SERVER}, and ANNALS_CLICKHOUSE_CLUSTER makes it ${position.description}. To change that, back up, and restore into a new database`,
    );
  }
  const [applied] = await server.select<{ version: number }>(
    `SELECT max(version) AS version FROM ${database}.annals_migrations`,
  );
  return { ...position, server, version: applied?.version ?? 0 };
}

/** Reads the server's default for the table setting `old_parts_lifetime`. */
async function readOldPartsSeconds(server: ClickHouseServer): Promise<number | undefined> {
  const [setting] = await server.select<{ seconds: number }>(
    "SELECT toUInt32(getMergeTreeSetting('old_parts_lifetime')) AS seconds",
  );
  return setting?.seconds;
}

/**
 * Finds a node of a shard that has no tables although other shards have been migrated. Creating empty tables there
 * would hide the loss: reads would succeed, but miss that shard's rows.
 */
function findEmptiedNode(nodes: readonly NodeState[]): NodeState | undefined {
  const shardsWithTables = new Set(nodes.flatMap(({ shard, version }) => (version === null ? [] : shard)));
  return nodes.some(({ version }) => version) ? nodes.find(({ shard }) => !shardsWithTables.has(shard)) : undefined;
}

export class SchemaMigrator {
  /** Makes `migrate` stop at this version. A restore sets it to the backup's version. */
  targetVersion: number | undefined;
  readonly #layout: TableLayout;
  readonly #servers: readonly ClickHouseServer[];

  constructor(layout: TableLayout, servers: readonly ClickHouseServer[]) {
    this.#layout = layout;
    this.#servers = servers;
  }

  async isCurrent(): Promise<boolean> {
    return (await this.#inspectNodes()).every((node) => this.#listPending(node).length === 0);
  }

  /** Applies the pending migrations, and returns their names. No node starts one until all have the previous one. */
  async migrate(): Promise<string[]> {
    const { database, databaseName: name } = this.#layout;
    const nodes = await this.#inspectNodes();
    // Checking before creating lets a user without the CREATE privilege use a store that is up to date.
    for (const { server, description } of nodes.filter(({ version }) => version === null)) {
      const found = await server.select('SELECT 1 FROM system.databases WHERE name = {name:String}', { name });
      if (found.length === 0) await server.run(`CREATE DATABASE IF NOT EXISTS ${database}`);
      await server.run(`CREATE TABLE IF NOT EXISTS ${database}.annals_migrations (version UInt32, name String, applied_at DateTime DEFAULT now())
        ENGINE = ReplacingMergeTree ORDER BY version SETTINGS fsync_after_insert = 1, fsync_part_directory = 1 COMMENT '${description}'`);
      // Some servers substitute a replicated engine for the requested one, which only shows once a table exists.
      await checkRequirements(this.#layout, server);
    }
    const steps: (NumberedMigration & { server: ClickHouseServer })[] = [];
    for (const node of nodes.filter((node) => this.#listPending(node).length > 0)) {
      const pending = this.#listPending(node, await readOldPartsSeconds(node.server));
      steps.push(...pending.map((step) => ({ ...step, server: node.server })));
    }
    steps.sort((a, b) => a.version - b.version);
    for (const { server, version, name, statements } of steps) {
      for (const statement of statements) await server.run(statement);
      const row = Buffer.from(JSON.stringify({ version, name }));
      await server.insert(`INSERT INTO ${database}.annals_migrations FORMAT JSONEachRow`, [row]);
    }
    return [...new Set(steps.map(({ name }) => name))];
  }

  #listPending({ version }: NodeState, oldPartsSeconds?: number): NumberedMigration[] {
    const migrations = buildMigrations(this.#layout, oldPartsSeconds);
    return listPendingMigrations('ClickHouse', migrations, version ?? 0, this.targetVersion);
  }

  /**
   * Reads the state of every node. A replica that is down is skipped, as long as its shard has another replica up and
   * there is nothing to migrate.
   */
  async #inspectNodes(isRetry = false): Promise<NodeState[]> {
    const results = await Promise.allSettled(this.#servers.map((server) => inspectNode(this.#layout, server)));
    const nodes = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
    const errors = results.flatMap((result): unknown[] => (result.status === 'rejected' ? [result.reason] : []));
    const canSkipDownNodes =
      new Set(nodes.map(({ shard }) => shard)).size === nodes[0]?.shardCount &&
      nodes.every((node) => this.#listPending(node).length === 0);
    const error = errors.find((reason) => !(reason instanceof Outage)) ?? (canSkipDownNodes ? undefined : errors[0]);
    if (error) throw error;

    const miscounted = nodes.find((node) => node.nodeCount !== this.#servers.length);
    if (miscounted || new Set(nodes.map(({ replicaKey }) => replicaKey)).size < nodes.length)
      throw new StartError(
        `ANNALS_CLICKHOUSE_NODES must name each of the cluster's ${(miscounted ?? nodes[0])?.nodeCount} nodes once`,
      );
    const lost = findEmptiedNode(nodes);
    if (!lost) return nodes;
    // Another process may have started the first migration while the nodes were being inspected.
    if (!isRetry) return this.#inspectNodes(true);
    throw new StartError(`${lost.server.displayName} has lost the tables of shard ${lost.shard}. Restore a backup`);
  }
}
