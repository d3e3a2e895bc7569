import type { Channel, Device, Facts, Format, Geo, Row } from '@annals/record';
import { DEVICE_COLUMNS, FACT_COLUMNS, GEO_COLUMNS } from './columns.ts';
import type { ClickHouse } from './connection.ts';
import { RowBinary } from './row-binary.ts';

/** The rows of one record, with what they share beside their facts. */
export interface RowSet {
  rows: Iterable<Row>;
  /** Microseconds since 1970. */
  receivedAt: number;
  channel: Channel;
  address: string | null;
  geo: Geo | null;
  device: Device | null;
  format: Format;
  retentionMonths: number;
}

interface Column {
  name: string;
  type: string;
  write(out: RowBinary, row: Row, set: RowSet): void;
}

const LABEL = 'LowCardinality(String)';
const LABELS: (keyof Facts)[] = ['eventType', 'action', 'actorType', 'source', 'producer', 'method', 'resource'];

function factColumn(fact: keyof Facts): Omit<Column, 'name'> {
  switch (fact) {
    case 'occurredAt':
      return { type: "DateTime64(3, 'UTC')", write: (out, { facts }) => out.int64(facts.occurredAt) };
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

const COLUMNS: Column[] = [
  { name: 'id', type: 'FixedString(16)', write: (out, row) => out.hex16(row.id) },
  { name: 'fingerprint', type: 'FixedString(16)', write: (out, row) => out.hex16(row.fingerprint) },
  ...FACT_COLUMNS.map(({ fact, column }) => ({ name: column, ...factColumn(fact) })),
  { name: 'received_at', type: "DateTime64(6, 'UTC')", write: (out, _, set) => out.int64(set.receivedAt) },
  { name: 'channel', type: LABEL, write: (out, _, set) => out.string(set.channel) },
  { name: 'address', type: LABEL, write: (out, _, set) => out.string(set.address ?? '') },
  ...Object.entries(GEO_COLUMNS).map(
    ([field, name]): Column => ({
      name,
      type: LABEL,
      write: (out, _, { geo }) => out.string(geo?.[field as keyof Geo] ?? ''),
    }),
  ),
  ...Object.entries(DEVICE_COLUMNS).map(
    ([field, name]): Column => ({
      name,
      type: LABEL,
      write: (out, _, { device }) => out.string(device?.[field as keyof Device] ?? ''),
    }),
  ),
  { name: 'format', type: LABEL, write: (out, _, set) => out.string(set.format) },
  { name: 'retention_months', type: 'UInt16', write: (out, _, set) => out.uint16(set.retentionMonths) },
];

/** It begins with the names and types, so that a table that was altered refuses the rows and can't misread them. */
function* encode(sets: Iterable<RowSet>): Generator<Uint8Array> {
  const out = new RowBinary();
  out.varint(COLUMNS.length);
  for (const { name } of COLUMNS) out.string(name);
  for (const { type } of COLUMNS) out.string(type);
  for (const set of sets) {
    for (const row of set.rows) {
      for (const column of COLUMNS) column.write(out, row, set);
      if (out.hasChunk) yield out.take();
    }
  }
  yield out.take();
}

/** One insert. Rows are made as ClickHouse takes them, so they are never all in memory. */
export function insertRows(clickhouse: ClickHouse, sets: Iterable<RowSet>): Promise<void> {
  const names = COLUMNS.map(({ name }) => name).join(', ');
  const statement = `INSERT INTO ${clickhouse.database}.audit_events (${names}) FORMAT RowBinaryWithNamesAndTypes`;
  return clickhouse.insert(statement, encode(sets));
}

/** An insert of no rows, which fails where the table is missing, altered or read-only. */
export function checkWritable(clickhouse: ClickHouse): Promise<void> {
  return clickhouse.answers(insertRows(clickhouse, []));
}
