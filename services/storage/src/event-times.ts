import { type AuditRecord, computeFirstRowId } from '@annals/record';
import { claimArrivalTimes, readStoredTimes, type Stores } from '@annals/store';

/**
 * Returns a function that gives each record its `occurredAt`. A record that has no time takes the time of the stored
 * row with the same id, or else the time at which it first arrived. So a caller who sends it again makes no second row.
 */
export async function resolveEventTimes(
  { clickhouse, postgres }: Stores,
  records: readonly AuditRecord[],
  now: Date,
): Promise<(record: AuditRecord) => number> {
  const ids = [...new Set(records.filter(({ facts }) => facts.occurredAt === null).map(computeFirstRowId))];
  const stored = await readStoredTimes(clickhouse, ids);
  const unseen = ids.filter((id) => !stored.has(id));
  const times = new Map([...stored, ...(unseen.length > 0 ? await claimArrivalTimes(postgres, unseen, now) : [])]);
  return (record) => record.facts.occurredAt ?? times.get(computeFirstRowId(record)) ?? now.getTime();
}
