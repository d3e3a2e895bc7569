import type { ClickHouse } from './connection.ts';
import { QueryParameters } from './parameters.ts';

/** ClickHouse accepts at most 128 KiB in one parameter. */
const IDS_PER_QUERY = 2000;

/** Returns the newest stored `occurredAt` for each of these row ids. Ids that have no row are left out. */
export async function readStoredTimes(clickhouse: ClickHouse, ids: readonly string[]): Promise<Map<string, number>> {
  const times = new Map<string, number>();
  for (let start = 0; start < ids.length; start += IDS_PER_QUERY) {
    const parameters = new QueryParameters();
    const found = await clickhouse.select<{ hexId: string; time: number }>(
      `SELECT lower(hex(id)) AS hexId, toUnixTimestamp64Milli(max(occurred_at)) AS time
       FROM ${clickhouse.database}.audit_events
       WHERE id IN ${parameters.ids(ids.slice(start, start + IDS_PER_QUERY))}
       GROUP BY id`,
      parameters.values,
    );
    for (const { hexId, time } of found) times.set(hexId, time);
  }
  return times;
}
