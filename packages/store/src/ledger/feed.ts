// The feed has the keys of its rows from their leaves, and asks which are there, which a caller may see, and for those.
import type { Filters } from '@annals/filter';
import { Parameters } from '../clickhouse/parameters.ts';
import { rowsIn, type Versions } from '../reads/rows.ts';
import type { View } from '../reads/view.ts';
import { ofRows, type RowPlace } from './copies.ts';

export interface StoredVersion extends RowPlace {
  fingerprint: string;
  /** Of its first copy, in microseconds since 1970. */
  receivedAt: number;
  bytes: number;
}

/** With `filters`, only those that pass them. */
export async function storedVersions(
  view: View,
  rows: readonly RowPlace[],
  filters?: Filters,
): Promise<StoredVersion[]> {
  if (rows.length === 0) return [];
  const bound = new Parameters();
  const keys = [ofRows(rows)(view, bound)];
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

export async function versionsOfRows(view: View, rows: readonly RowPlace[]): Promise<Versions[]> {
  if (rows.length === 0) return [];
  const bound = new Parameters();
  return (await Array.fromAsync(rowsIn(view, bound, view.where(bound, [ofRows(rows)(view, bound)]), 'asc'))).flat(1);
}
