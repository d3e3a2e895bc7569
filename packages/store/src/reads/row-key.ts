import type { Parameters } from '../clickhouse/parameters.ts';

/** A row's place in the order of a list. */
export interface RowKey {
  occurredAt: number;
  eventId: string;
  /** 32 hex digits. */
  id: string;
}

/** Selects its three parts. */
export const KEY = 'toUnixTimestamp64Milli(occurred_at), event_id, lower(hex(id))';

/** The clauses for the rows on one side of a key, if there is one. */
export function comparedTo(bound: Parameters, side: '<' | '>' | '>=', key: RowKey | undefined): string[] {
  if (!key) return [];
  const time = bound.time(key.occurredAt);
  return [
    // This one says nothing new, but an index can use it.
    `occurred_at ${side[0]}= ${time}`,
    `(occurred_at, event_id, id) ${side} (${time}, ${bound.text(key.eventId)}, ${bound.id(key.id)})`,
  ];
}
