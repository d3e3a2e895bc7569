import type { ClickHouse, ReadLimits } from '../clickhouse/connection.ts';
import type { Parameters } from '../clickhouse/parameters.ts';
import { View } from '../reads/view.ts';

/** Every tenant's rows, and the ledger's tables beside them. What is read through it must not reach a caller as it is. */
export class LedgerView extends View {
  readonly clickhouse: ClickHouse;
  readonly signal: AbortSignal;
  readonly rows: string;
  readonly leaves: string;
  readonly stubs: string;
  readonly marks: string;

  constructor(clickhouse: ClickHouse, limits: ReadLimits) {
    super(clickhouse, null, limits);
    const { database } = clickhouse;
    this.clickhouse = clickhouse;
    this.signal = limits.signal;
    this.rows = `${database}.audit_events`;
    this.leaves = `${database}.leaves`;
    this.stubs = `${database}.stubs`;
    this.marks = `${database}.marks`;
  }

  alter(statement: string, bound: Parameters): Promise<void> {
    return this.clickhouse.alter(statement, bound.values, this.signal);
  }
}
