import type { ClickHouse, ReadLimits } from '../clickhouse/connection.ts';
import type { QueryParameters } from '../clickhouse/parameters.ts';
import { View } from '../reads/view.ts';

/** A view of every tenant's rows and of the ledger's tables. Never pass its results to a caller unfiltered. */
export class LedgerView extends View {
  readonly clickhouse: ClickHouse;
  readonly signal: AbortSignal;
  readonly rows: string;
  readonly leaves: string;
  readonly tombstones: string;
  readonly marks: string;

  constructor(clickhouse: ClickHouse, limits: ReadLimits) {
    super(clickhouse, null, { ...limits, syncsReplicas: true, crossesShards: true });
    const { database } = clickhouse;
    this.clickhouse = clickhouse;
    this.signal = limits.signal;
    this.rows = `${database}.audit_events`;
    this.leaves = `${database}.leaves`;
    this.tombstones = `${database}.stubs`;
    this.marks = `${database}.marks`;
  }

  /** Runs a query on each node's own tables, with no time limit. */
  async selectOnEachNode<Row>(query: string, bound: QueryParameters): Promise<Row[]> {
    const found = await this.clickhouse.onEachNode((node) => node.selectLong<Row>(query, bound.values, this.signal));
    return found.flat();
  }

  /** Runs a statement on each node, to change that node's own table. */
  async alter(statement: string, bound: QueryParameters): Promise<void> {
    await this.clickhouse.onEachNode((node) => node.runLong(statement, bound.values, this.signal));
  }
}
