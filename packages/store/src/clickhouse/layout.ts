// Where the tables are: on one server, or on each node of a cluster with a `Distributed` table before them.
import type { ClickHouseSettings } from '@clickhouse/client';

export interface Cluster {
  /** As in ClickHouse's `remote_servers`. */
  name: string;
  /** The HTTP address of every replica of every shard. */
  nodes: readonly string[];
  isReplicated: boolean;
}

export interface Table {
  name: string;
  /** The column whose hash chooses a row's shard. Without one, each node has a whole table of its own. */
  shardedBy?: string;
  columns: string;
  /** Of the rows that share a key, a merge keeps the one in which this column is greatest. */
  replacedBy?: string;
  /** All that follows the engine. */
  clauses: string;
}

/** A shard that is down must fail a statement. These are stated, since a user's profile may say otherwise. */
const SHARDED: ClickHouseSettings = {
  // Otherwise an insert is answered once it is in a spool on the node that took it.
  distributed_foreground_insert: 1,
  skip_unavailable_shards: 0,
};

const REPLICATED: ClickHouseSettings = {
  insert_quorum: 'auto',
  // A read sees what was just written, since both go to a shard's first replica that is up.
  load_balancing: 'in_order',
  prefer_localhost_replica: 0,
  // A removal's statement reads its marks, which are the same on each replica.
  allow_nondeterministic_mutations: 1,
};

export class TableLayout {
  readonly name: string;
  /** Quoted, for use in SQL. */
  readonly database: string;
  readonly cluster: Cluster | undefined;
  /** For every statement. */
  readonly settings: ClickHouseSettings;

  constructor(name: string, cluster?: Cluster) {
    this.name = name;
    this.database = `\`${name}\``;
    this.cluster = cluster;
    this.settings = { ...(cluster && SHARDED), ...(cluster?.isReplicated && REPLICATED) };
  }

  /** The part of a sharded table that one node holds. */
  local(table: string): string {
    return `${this.database}.${table}${this.cluster ? '_local' : ''}`;
  }

  /** SQL for whether a row is on the shard that this column chooses. */
  isOnItsShard(column: string): string {
    return this.cluster ? `shardNum() = cityHash64(${column}) % shardCount() + 1` : 'true';
  }

  /** What each node must run to have the table. */
  create({ name, shardedBy, columns, replacedBy, clauses }: Table): string[] {
    const cluster = shardedBy ? this.cluster : undefined;
    const whole = `${this.database}.${name}`;
    const stored = cluster ? this.local(name) : whole;
    const inKeeper = cluster?.isReplicated
      ? [`'/annals/${cluster.name}/${this.name}/{shard}/${name}'`, "'{replica}'"]
      : [];
    const family = `${inKeeper.length > 0 ? 'Replicated' : ''}${replacedBy ? 'Replacing' : ''}MergeTree`;
    const engine = `${family}(${[...inKeeper, ...(replacedBy ? [replacedBy] : [])]})`;
    const statement = `CREATE TABLE IF NOT EXISTS ${stored} (${columns}) ENGINE = ${engine} ${clauses}`;
    if (!cluster) return [statement];
    const distributed = `Distributed('${cluster.name}', '${this.name}', '${name}_local', cityHash64(${shardedBy}))`;
    return [statement, `CREATE TABLE IF NOT EXISTS ${whole} AS ${stored} ENGINE = ${distributed}`];
  }
}
