// The columns of `audit_events` that a filter can read: their names in SQL, their values in memory, and what they vary by.
import type { Channel, Device, Facts, Format, Geo } from '@annals/record';

/** One version of a row as the in-memory matcher sees it. */
export interface MatchableRow {
  /** 32 hex digits. */
  id: string;
  facts: Facts;
  format: Format;
  channel: Channel;
  address: string | null;
  geo: Geo | null;
  device: Device | null;
}

/** A column, named as the API names that field of a row: `actorId`, `geo.city` or `device.type`. */
export type ColumnPath = keyof Facts | 'format' | 'channel' | 'address' | `geo.${keyof Geo}` | `device.${keyof Device}`;

/** The name in SQL: `actorId` is in `actor_id`, and `geo.city` in `geo_city`. */
export const toColumnName = (column: ColumnPath): string =>
  column.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`).replace('.', '_');

/** An unknown value is `null` here. ClickHouse stores it as `''` or 0. */
export function readColumn(row: MatchableRow, column: ColumnPath): string | number | null {
  if (column === 'format' || column === 'channel' || column === 'address') return row[column];
  if (column.startsWith('geo.')) return row.geo?.[column.slice('geo.'.length) as keyof Geo] ?? null;
  if (column.startsWith('device.')) return row.device?.[column.slice('device.'.length) as keyof Device] ?? null;
  return row.facts[column as keyof Facts];
}

/** Whether the column has the same value in every version of a row. */
export const isRowColumn = (column: ColumnPath): boolean => ['tenantId', 'eventId', 'occurredAt'].includes(column);

/** Whether storage looks the column up as it stores a row, so that a decoded message doesn't have it yet. */
export const isEnrichedColumn = (column: ColumnPath): boolean => /^(geo|device)\./.test(column);

/** Whether the column describes one delivery. Until a merge, two stored copies of the same version may differ in it. */
export const isArrivalColumn = (column: ColumnPath): boolean =>
  column === 'channel' || column === 'address' || isEnrichedColumn(column);

/** Whether the rows of one bulk event may differ in the column. */
export const isEntityColumn = (column: ColumnPath): boolean =>
  ['resourceId', 'subject', 'changes', 'context', 'payload'].includes(column);
