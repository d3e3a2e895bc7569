import type { QueryParameters } from '../clickhouse/parameters.ts';

/** A row's position in the order of a list. */
export interface RowKey {
  occurredAt: number;
  eventId: string;
  /** 32 hex digits. */
  id: string;
}

/** SQL that selects the three parts of a `RowKey`. */
export const ROW_KEY_COLUMNS = 'toUnixTimestamp64Milli(occurred_at), event_id, lower(hex(id))';

/** The SQL conditions for the rows on one side of a key. Without a key, there are no conditions. */
export function compareWithKey(params: QueryParameters, operator: '<' | '>' | '>=', key: RowKey | undefined): string[] {
  if (!key) return [];
  const time = params.time(key.occurredAt);
  return [
    // The next condition implies this one, but an index can use only this one.
    `occurred_at ${operator[0]}= ${time}`,
    `(occurred_at, event_id, id) ${operator} (${time}, ${params.text(key.eventId)}, ${params.id(key.id)})`,
  ];
}
