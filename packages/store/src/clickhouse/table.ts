import { type Piece, RowBinary } from './row-binary.ts';

export interface Heading {
  name: string;
  type: string;
}

type Write<Item> = (out: RowBinary, item: Item) => void;

export interface Column<Item> extends Heading {
  write: Write<Item>;
}

/** ClickHouse as a whole, or one of its nodes. */
export interface Destination {
  database: string;
  insert(statement: string, data: Iterable<Uint8Array>): Promise<void>;
}

export type Insert<Item> = (to: Destination, items: Iterable<Item>) => Promise<void>;

export const MILLISECONDS = "DateTime64(3, 'UTC')";
export const MICROSECONDS = "DateTime64(6, 'UTC')";

export const hexColumn = <Item>(name: string, bytes: number, digitsOf: (item: Item) => string): Column<Item> => ({
  name,
  type: `FixedString(${bytes})`,
  write: (out, item) => out.hex(digitsOf(item), bytes),
});

const chunkOf = ({ buffer, start, end }: Piece): Buffer => buffer.subarray(start, end);

/** It begins with the names and types, so that a table that was altered refuses the rows and can't misread them. */
function* encode<Item>(headings: readonly Heading[], write: Write<Item>, items: Iterable<Item>): Generator<Uint8Array> {
  const out = new RowBinary();
  out.varint(headings.length);
  for (const { name } of headings) out.string(name);
  for (const { type } of headings) out.string(type);
  for (const item of items) {
    write(out, item);
    if (out.hasChunk) yield chunkOf(out.take());
  }
  yield chunkOf(out.take());
}

/** Makes what does one insert into a table. Items are written as ClickHouse takes them, so they needn't all be in memory. */
export function wholeRowInserter<Item>(table: string, headings: readonly Heading[], write: Write<Item>): Insert<Item> {
  const names = headings.map(({ name }) => name).join(', ');
  return (to, items) =>
    to.insert(
      `INSERT INTO ${to.database}.${table} (${names}) FORMAT RowBinaryWithNamesAndTypes`,
      encode(headings, write, items),
    );
}

/** The same, for columns that each write themselves. */
export function inserter<Item>(table: string, columns: readonly Column<Item>[]): Insert<Item> {
  return wholeRowInserter<Item>(table, columns, (out, item) => {
    for (const column of columns) column.write(out, item);
  });
}
