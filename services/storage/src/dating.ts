import { type AuditRecord, computeFirstRowId } from '@annals/record';
import { claimArrivalTimes, type Stores, storedTimes } from '@annals/store';

/**
 * Gives each record its `occurredAt`. One with no time takes that of the row with its id, or else its arrival,
 * so that a caller who sends it again makes no second row.
 */
export async function dating(
  { clickhouse, postgres }: Stores,
  records: readonly AuditRecord[],
  now: Date,
): Promise<(record: AuditRecord) => number> {
  const ids = [...new Set(records.filter(({ facts }) => facts.occurredAt === null).map(computeFirstRowId))];
  const stored = await storedTimes(clickhouse, ids);
  const unseen = ids.filter((id) => !stored.has(id));
  const times = new Map([...stored, ...(unseen.length > 0 ? await claimArrivalTimes(postgres, unseen, now) : [])]);
  return (record) => record.facts.occurredAt ?? times.get(computeFirstRowId(record)) ?? now.getTime();
}
