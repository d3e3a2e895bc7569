// Brings every node's schema up to date. Nothing is asked `ON CLUSTER`, which would need Keeper.
import { Outage, StartError } from '@annals/runtime';
import { type Numbered, pendingMigrations } from '../migration.ts';
import type { Cluster, TableLayout } from './layout.ts';
import { migrations } from './migrations.ts';
import { checkRequirements } from './requirements.ts';
import type { Server } from './server.ts';

const ONE_SERVER = 'one server';

interface Place {
  shard: number;
  /** Its shard and replica. */
  seat: string;
  /** How many shards and nodes the cluster has. */
  shards: number;
  nodes: number;
  /** What its tables must have been made for. It is kept as the comment of `annals_migrations`. */
  role: string;
}

interface Node extends Place {
  server: Server;
  /** `null` if it has no table of migrations. */
  version: number | null;
}

async function placeIn({ name, isReplicated }: Cluster, server: Server): Promise<Place> {
  type Member = { shard: number; replica: number; weight: number; isSelf: number; copiesItself: number };
  const members = await server.select<Member>(
    `SELECT shard_num AS shard, replica_num AS replica, shard_weight AS weight, is_local AS isSelf,
       internal_replication AS copiesItself FROM system.clusters WHERE cluster = {name:String}`,
    { name },
  );
  const self = members.find(({ isSelf }) => isSelf);
  if (!self) throw new StartError(`ANNALS_CLICKHOUSE_CLUSTER names no cluster that ${server.title} is a part of`);
  if (members.some(({ weight }) => weight !== 1))
    throw new StartError('ANNALS_CLICKHOUSE_CLUSTER must name a cluster whose shards all have the weight 1');
  if (members.some(({ replica, copiesItself }) => replica > 1 && !(isReplicated && copiesItself)))
    throw new StartError(
      'ANNALS_CLICKHOUSE_REPLICATED and internal_replication must be true for a shard with replicas',
    );
  const shards = Math.max(...members.map(({ shard }) => shard));
  const role = `${isReplicated ? 'replicated ' : ''}shard ${self.shard} of ${shards} in the cluster ${name}`;
  return { shard: self.shard, seat: `${self.shard} ${self.replica}`, shards, nodes: members.length, role };
}

async function look(layout: TableLayout, server: Server): Promise<Node> {
  const { name, database, cluster } = layout;
  await checkRequirements(layout, server);
  const place = cluster
    ? await placeIn(cluster, server)
    : { shard: 1, seat: '', shards: 1, nodes: 1, role: ONE_SERVER };
  const [made] = await server.select<{ comment: string }>(
    "SELECT comment FROM system.tables WHERE database = {name:String} AND name = 'annals_migrations'",
    { name },
  );
  if (!made) return { ...place, server, version: null };
  // A row's shard follows from their number, so under another layout its later versions would go elsewhere.
  if (made.comment !== place.role) {
    throw new StartError(
      `${server.title} has tables for ${made.comment || ONE_SERVER}, and ANNALS_CLICKHOUSE_CLUSTER makes it ${place.role}. To change that, back up, and restore into a new database`,
    );
  }
  const [applied] = await server.select<{ version: number }>(
    `SELECT max(version) AS version FROM ${database}.annals_migrations`,
  );
  return { ...place, server, version: applied?.version ?? 0 };
}

/** A shard that is empty beside one that isn't. With new tables there, every read would be short and none would fail. */
function emptied(nodes: readonly Node[]): Node | undefined {
  const kept = new Set(nodes.flatMap(({ shard, version }) => (version === null ? [] : shard)));
  return nodes.some(({ version }) => version) ? nodes.find(({ shard }) => !kept.has(shard)) : undefined;
}

export class Schema {
  /** The version that `migrate` stops at, if not the newest. */
  upTo: number | undefined;
  readonly #layout: TableLayout;
  readonly #servers: readonly Server[];

  constructor(layout: TableLayout, servers: readonly Server[]) {
    this.#layout = layout;
    this.#servers = servers;
  }

  async isCurrent(): Promise<boolean> {
    return (await this.#survey()).every((node) => this.#pendingOn(node).length === 0);
  }

  /** Returns the names of the steps that it applied. Each is begun on a node only when all have the one before. */
  async migrate(): Promise<string[]> {
    const { database, name } = this.#layout;
    const nodes = await this.#survey();
    // Looking first lets a user who may not create anything work on a store that is up to date.
    for (const { server, role } of nodes.filter(({ version }) => version === null)) {
      const found = await server.select('SELECT 1 FROM system.databases WHERE name = {name:String}', { name });
      if (found.length === 0) await server.run(`CREATE DATABASE IF NOT EXISTS ${database}`);
      await server.run(`CREATE TABLE IF NOT EXISTS ${database}.annals_migrations (version UInt32, name String, applied_at DateTime DEFAULT now())
        ENGINE = ReplacingMergeTree ORDER BY version SETTINGS fsync_after_insert = 1, fsync_part_directory = 1 COMMENT '${role}'`);
      // Only now can it be seen whether the server changes the engines that it is asked for.
      await checkRequirements(this.#layout, server);
    }
    const steps = nodes.flatMap((node) => this.#pendingOn(node).map((step) => ({ ...step, server: node.server })));
    steps.sort((a, b) => a.version - b.version);
    for (const { server, version, name, statements } of steps) {
      for (const statement of statements) await server.run(statement);
      const row = Buffer.from(JSON.stringify({ version, name }));
      await server.insert(`INSERT INTO ${database}.annals_migrations FORMAT JSONEachRow`, [row]);
    }
    return [...new Set(steps.map(({ name }) => name))];
  }

  #pendingOn({ version }: Node): Numbered[] {
    return pendingMigrations('ClickHouse', migrations(this.#layout), version ?? 0, this.upTo);
  }

  /** The nodes as they are. A replica that is down is left out, for as long as there is nothing to migrate. */
  async #survey(isSecondLook = false): Promise<Node[]> {
    const looks = await Promise.allSettled(this.#servers.map((server) => look(this.#layout, server)));
    const nodes = looks.flatMap((one) => (one.status === 'fulfilled' ? one.value : []));
    const errors = looks.flatMap((one): unknown[] => (one.status === 'rejected' ? [one.reason] : []));
    const isEnough =
      new Set(nodes.map(({ shard }) => shard)).size === nodes[0]?.shards &&
      nodes.every((node) => this.#pendingOn(node).length === 0);
    const error = errors.find((one) => !(one instanceof Outage)) ?? (isEnough ? undefined : errors[0]);
    if (error) throw error;

    const wrong = nodes.find((node) => node.nodes !== this.#servers.length);
    if (wrong || new Set(nodes.map(({ seat }) => seat)).size < nodes.length)
      throw new StartError(
        `ANNALS_CLICKHOUSE_NODES must name each of the cluster's ${(wrong ?? nodes[0])?.nodes} nodes once`,
      );
    const lost = emptied(nodes);
    if (!lost) return nodes;
    // Another process may have begun the first migration between two of the looks.
    if (!isSecondLook) return this.#survey(true);
    throw new StartError(`${lost.server.title} has lost the tables of shard ${lost.shard}. Restore a backup`);
  }
}
