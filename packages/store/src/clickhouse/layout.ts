// Describes where the tables are: on one server, or on each node of a cluster behind a `Distributed` table.
import type { ClickHouseSettings } from '@clickhouse/client';

export interface Cluster {
  /** The cluster's name in ClickHouse's `remote_servers`. */
  name: string;
  /** The HTTP address of every replica of every shard. */
  nodes: readonly string[];
  isReplicated: boolean;
}

export interface TableDefinition {
  name: string;
  /** The column whose hash chooses a row's shard. Without it, each node has an independent, unsharded table. */
  shardedBy?: string;
  columns: string;
  /** Among rows that share a key, a merge keeps the row in which this column is greatest. */
  replacedBy?: string;
  /** The SQL that follows the `ENGINE` clause. */
  clauses: string;
}

/** A statement must fail if a shard is down. These settings are explicit, because a user's profile may change them. */
const SHARDED_SETTINGS: ClickHouseSettings = {
  // Without this, an insert succeeds as soon as the receiving node has queued it for the shards.
  distributed_foreground_insert: 1,
  skip_unavailable_shards: 0,
};

const REPLICATED_SETTINGS: ClickHouseSettings = {
  insert_quorum: 'auto',
  // A read sees what was just written, since both go to a shard's first replica that is up.
  load_balancing: 'in_order',
  prefer_localhost_replica: 0,
  // A removal's DELETE reads the `marks` table. That is safe, because every replica has the same marks.
  allow_nondeterministic_mutations: 1,
};

export class TableLayout {
  readonly databaseName: string;
  /** The database's name, quoted for use in SQL. */
  readonly database: string;
  readonly cluster: Cluster | undefined;
  /** The settings to send with every statement. */
  readonly settings: ClickHouseSettings;

  constructor(name: string, cluster?: Cluster) {
    this.databaseName = name;
    this.database = `\`${name}\``;
    this.cluster = cluster;
    this.settings = { ...(cluster && SHARDED_SETTINGS), ...(cluster?.isReplicated && REPLICATED_SETTINGS) };
  }

  /** Returns the full name of the table that holds one node's share of a sharded table. */
  localTable(table: string): string {
    return `${this.database}.${table}${this.cluster ? '_local' : ''}`;
  }

  /** Returns a SQL condition that is true if a row is on the shard that the hash of `column` chooses. */
  isOnItsShard(column: string): string {
    return this.cluster ? `shardNum() = cityHash64(${column}) % shardCount() + 1` : 'true';
  }

  /** Returns the statements that each node must run to create the table. */
  create({ name, shardedBy, columns, replacedBy, clauses }: TableDefinition): string[] {
    const cluster = shardedBy ? this.cluster : undefined;
    const fullName = `${this.database}.${name}`;
    const storageTable = cluster ? this.localTable(name) : fullName;
    const replicationArguments = cluster?.isReplicated
      ? [`'/annals/${cluster.name}/${this.databaseName}/{shard}/${name}'`, "'{replica}'"]
      : [];
    const family = `${replicationArguments.length > 0 ? 'Replicated' : ''}${replacedBy ? 'Replacing' : ''}MergeTree`;
    const engine = `${family}(${[...replicationArguments, ...(replacedBy ? [replacedBy] : [])]})`;
    const statement = `CREATE TABLE IF NOT EXISTS ${storageTable} (${columns}) ENGINE = ${engine} ${clauses}`;
    if (!cluster) return [statement];
    const distributed = `Distributed('${cluster.name}', '${this.databaseName}', '${name}_local', cityHash64(${shardedBy}))`;
    return [statement, `CREATE TABLE IF NOT EXISTS ${fullName} AS ${storageTable} ENGINE = ${distributed}`];
  }
}
