import './table.css';
import type { ReactNode } from 'react';
import type { Paged } from '../api/queries.ts';
import { Failure, Loaded } from './states.tsx';

export interface Column<Item> {
  head: string;
  cell(item: Item): ReactNode;
  /** Each of these makes the column as narrow as possible. `number` and `actions` also align it to the right. */
  fit?: 'snug' | 'number' | 'actions';
}

interface Layout<Item> {
  label: string;
  columns: readonly Column<Item>[];
  keyOf(item: Item, index: number): string | number;
  /** Shown in place of a table with no rows. */
  empty?: ReactNode;
}

export function Table<Item>({
  label,
  columns,
  keyOf,
  empty,
  items,
}: Layout<Item> & { items: readonly Item[] }): ReactNode {
  if (items.length === 0) return empty;
  return (
    <table className="table" aria-label={label}>
      <thead>
        <tr>
          {columns.map(({ head, fit }) => (
            <th key={head} scope="col" className={fit}>
              <span className={fit === 'actions' ? 'unseen' : undefined}>{head}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {items.map((item, index) => (
          <tr key={keyOf(item, index)}>
            {columns.map(({ head, cell, fit }) => (
              <td key={head} className={fit} data-label={fit === 'actions' ? '' : head}>
                {cell(item)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function PagedTable<Item extends { id: string }>({
  list,
  ...layout
}: Omit<Layout<Item>, 'keyOf'> & { list: Paged<Item> }): ReactNode {
  return (
    <Loaded query={list}>
      {(items) => (
        <>
          <Table {...layout} items={items} keyOf={({ id }) => id} />
          {list.isFetchNextPageError && <Failure error={list.error} retry={list.fetchNextPage} />}
          {list.hasNextPage && (
            <p className="more">
              <button type="button" className="button" onClick={() => list.isFetchingNextPage || list.fetchNextPage()}>
                Show more
              </button>
            </p>
          )}
        </>
      )}
    </Loaded>
  );
}
