import type { ClickHouse } from './connection.ts';
import { Parameters } from './parameters.ts';

/** The newest `occurredAt` of each of these rows that exists. */
export async function storedTimes(clickhouse: ClickHouse, ids: readonly string[]): Promise<Map<string, number>> {
  const times = new Map<string, number>();
  // ClickHouse takes 128 KiB in one parameter.
  const step = 2000;
  for (let start = 0; start < ids.length; start += step) {
    const bound = new Parameters();
    const found = await clickhouse.select<{ hexId: string; time: number }>(
      `SELECT lower(hex(id)) AS hexId, toUnixTimestamp64Milli(max(occurred_at)) AS time
       FROM ${clickhouse.database}.audit_events
       WHERE id IN ${bound.ids(ids.slice(start, start + step))}
       GROUP BY id`,
      bound.values,
    );
    for (const { hexId, time } of found) times.set(hexId, time);
  }
  return times;
}
