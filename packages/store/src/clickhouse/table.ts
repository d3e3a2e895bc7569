import type { ClickHouse } from './connection.ts';
import { RowBinary } from './row-binary.ts';

export interface Column<Item> {
  name: string;
  type: string;
  write(out: RowBinary, item: Item): void;
}

export const MILLISECONDS = "DateTime64(3, 'UTC')";
export const MICROSECONDS = "DateTime64(6, 'UTC')";

export const hexColumn = <Item>(name: string, bytes: number, digitsOf: (item: Item) => string): Column<Item> => ({
  name,
  type: `FixedString(${bytes})`,
  write: (out, item) => out.hex(digitsOf(item), bytes),
});

/** It begins with the names and types, so that a table that was altered refuses the rows and can't misread them. */
function* encode<Item>(columns: readonly Column<Item>[], items: Iterable<Item>): Generator<Uint8Array> {
  const out = new RowBinary();
  out.varint(columns.length);
  for (const { name } of columns) out.string(name);
  for (const { type } of columns) out.string(type);
  for (const item of items) {
    for (const column of columns) column.write(out, item);
    if (out.hasChunk) yield out.take();
  }
  yield out.take();
}

/** Makes what does one insert into a table. Items are encoded as ClickHouse takes them, so they needn't all be in memory. */
export function inserter<Item>(
  table: string,
  columns: readonly Column<Item>[],
): (clickhouse: ClickHouse, items: Iterable<Item>) => Promise<void> {
  const names = columns.map(({ name }) => name).join(', ');
  return (clickhouse, items) =>
    clickhouse.insert(
      `INSERT INTO ${clickhouse.database}.${table} (${names}) FORMAT RowBinaryWithNamesAndTypes`,
      encode(columns, items),
    );
}
