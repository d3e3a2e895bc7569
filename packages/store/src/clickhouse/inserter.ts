import { type ByteRange, RowBinaryWriter } from './row-binary.ts';

export interface ColumnHeader {
  name: string;
  type: string;
}

type WriteItem<Item> = (out: RowBinaryWriter, item: Item) => void;

export interface InsertColumn<Item> extends ColumnHeader {
  write: WriteItem<Item>;
}

/** Where an insert goes: to ClickHouse as a whole, or to one node. */
export interface InsertTarget {
  database: string;
  insert(statement: string, data: Iterable<Uint8Array>): Promise<void>;
}

export type Inserter<Item> = (target: InsertTarget, items: Iterable<Item>) => Promise<void>;

export const DATETIME_MILLISECONDS = "DateTime64(3, 'UTC')";
export const DATETIME_MICROSECONDS = "DateTime64(6, 'UTC')";

export const hexColumn = <Item>(
  name: string,
  bytes: number,
  getDigits: (item: Item) => string,
): InsertColumn<Item> => ({
  name,
  type: `FixedString(${bytes})`,
  write: (out, item) => out.hex(getDigits(item), bytes),
});

const toBuffer = ({ buffer, start, end }: ByteRange): Buffer => buffer.subarray(start, end);

/**
 * Encodes items in chunks. The data starts with the columns' names and types, so that an altered table refuses the rows
 * instead of misreading them.
 */
function* encode<Item>(
  headers: readonly ColumnHeader[],
  write: WriteItem<Item>,
  items: Iterable<Item>,
): Generator<Uint8Array> {
  const out = new RowBinaryWriter();
  out.varint(headers.length);
  for (const { name } of headers) out.string(name);
  for (const { type } of headers) out.string(type);
  for (const item of items) {
    write(out, item);
    if (out.hasChunk) yield toBuffer(out.take());
  }
  yield toBuffer(out.take());
}

/**
 * Creates a function that inserts items into a table, with one `write` call for each row. Items are encoded as
 * ClickHouse reads them, so they needn't all be in memory.
 */
export function createRowInserter<Item>(
  table: string,
  headers: readonly ColumnHeader[],
  write: WriteItem<Item>,
): Inserter<Item> {
  const names = headers.map(({ name }) => name).join(', ');
  return (target, items) =>
    target.insert(
      `INSERT INTO ${target.database}.${table} (${names}) FORMAT RowBinaryWithNamesAndTypes`,
      encode(headers, write, items),
    );
}

/** Like `createRowInserter`, for columns that each have their own `write` function. */
export function createInserter<Item>(table: string, columns: readonly InsertColumn<Item>[]): Inserter<Item> {
  return createRowInserter<Item>(table, columns, (out, item) => {
    for (const column of columns) column.write(out, item);
  });
}
