// The feed has the keys of its rows from their leaves, and asks which are there, which a caller may see, and for those.
import type { Filters } from '@annals/filter';
import { Parameters } from '../clickhouse/parameters.ts';
import { rowsIn, type Versions } from '../reads/rows.ts';
import type { View } from '../reads/view.ts';
import { matchRows, type RowLocator } from './copies.ts';

export interface StoredVersion extends RowLocator {
  fingerprint: string;
  /** Of its first copy, in microseconds since 1970. */
  receivedAt: number;
  bytes: number;
}

/** With `filters`, only those that pass them. */
export async function storedVersions(
  view: View,
  rows: readonly RowLocator[],
  filters?: Filters,
): Promise<StoredVersion[]> {
  if (rows.length === 0) return [];
  const bound = new Parameters();
  const keys = [matchRows(rows)(view, bound)];
  const found = await view.select<[string, number, string, number, number]>(
    `SELECT lower(hex(id)), toUnixTimestamp64Milli(occurred_at), lower(hex(fingerprint)),
       toUnixTimestamp64Micro(min(received_at)), max(free_text_bytes)
     ${filters ? view.matching(bound, filters, keys) : view.where(bound, keys)} GROUP BY id, occurred_at, fingerprint`,
    bound,
  );
  return found.map(([id, occurredAt, fingerprint, receivedAt, bytes]) => ({
    id,
    occurredAt,
    fingerprint,
    receivedAt,
    bytes,
  }));
}

export async function versionsOfRows(view: View, rows: readonly RowLocator[]): Promise<Versions[]> {
  if (rows.length === 0) return [];
  const bound = new Parameters();
  return (await Array.fromAsync(rowsIn(view, bound, view.where(bound, [matchRows(rows)(view, bound)]), 'asc'))).flat(1);
}
