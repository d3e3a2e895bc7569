import type { Leaf, Receipt } from '@annals/ledger';
import type { Device, Facts, Geo } from '@annals/record';
import { insertLeaves } from '../ledger/leaves.ts';
import { DEVICE_COLUMNS, FACT_COLUMNS, GEO_COLUMNS } from './columns.ts';
import type { ClickHouse } from './connection.ts';
import { type Column, hexColumn, inserter, MICROSECONDS, MILLISECONDS } from './table.ts';

/** One delivery of one version of a row. */
export interface NewRow {
  leaf: Leaf;
  facts: Facts;
  receipt: Receipt;
}

const LABEL = 'LowCardinality(String)';
const LABELS: (keyof Facts)[] = ['eventType', 'action', 'actorType', 'source', 'producer', 'method', 'resource'];

function factColumn(fact: keyof Facts): Omit<Column<NewRow>, 'name'> {
  switch (fact) {
    case 'occurredAt':
      return { type: MILLISECONDS, write: (out, { facts }) => out.int64(facts.occurredAt) };
    case 'statusCode':
      return { type: 'UInt16', write: (out, { facts }) => out.uint16(facts.statusCode ?? 0) };
    case 'entityCount':
      return { type: 'UInt32', write: (out, { facts }) => out.uint32(facts.entityCount) };
    default:
      return {
        type: LABELS.includes(fact) ? LABEL : 'String',
        write: (out, { facts }) => out.string(facts[fact] ?? ''),
      };
  }
}

const receiptColumn = (name: string, textOf: (receipt: Receipt) => string | null | undefined): Column<NewRow> => ({
  name,
  type: LABEL,
  write: (out, { receipt }) => out.string(textOf(receipt) ?? ''),
});

export const insertRows = inserter<NewRow>('audit_events', [
  hexColumn('id', 16, ({ leaf }) => leaf.id),
  hexColumn('fingerprint', 16, ({ leaf }) => leaf.factsHash),
  ...FACT_COLUMNS.map(({ fact, column }) => ({ name: column, ...factColumn(fact) })),
  { name: 'received_at', type: MICROSECONDS, write: (out, { leaf }) => out.int64(leaf.receivedAt) },
  receiptColumn('channel', ({ channel }) => channel),
  receiptColumn('address', ({ address }) => address),
  ...Object.entries(GEO_COLUMNS).map(([field, name]) => receiptColumn(name, ({ geo }) => geo?.[field as keyof Geo])),
  ...Object.entries(DEVICE_COLUMNS).map(([field, name]) =>
    receiptColumn(name, ({ device }) => device?.[field as keyof Device]),
  ),
  receiptColumn('format', ({ format }) => format),
  { name: 'retention_months', type: 'UInt16', write: (out, { leaf }) => out.uint16(leaf.retentionMonths) },
]);

/** Inserts of nothing, which fail where a table is missing, altered or read-only. */
export function checkWritable(clickhouse: ClickHouse): Promise<void> {
  return clickhouse.answers(insertRows(clickhouse, []).then(() => insertLeaves(clickhouse, [])));
}
