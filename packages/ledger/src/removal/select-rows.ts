// Decides which inspected rows an expiry or an erasure removes. Neither removes a row that fails its check against the
// ledger, because that would cover up what was done to the row.
import type { InspectedRow } from '../verify/compare-row.ts';

export interface RemovalCounts {
  rows: number;
  /** Rows that should have been removed, but were left because they don't match the ledger. */
  unverified: number;
}

/** Leaves can outlive their row, so a row that has no stored copy isn't counted as removed. */
export const countStoredRows = (rows: readonly InspectedRow[]): number =>
  rows.filter(({ copies }) => copies.length > 0).length;

/** Returns the rows of which every copy has expired and none is held. Each copy's `matches` is `[isExpired, isHeld]`. */
export const selectExpiredRows = (rows: readonly InspectedRow[]): InspectedRow[] =>
  rows.filter(({ copies }) => copies.every(({ matches: [isExpired, isHeld] }) => isExpired && !isHeld));

/**
 * Returns the ids that an erasure removes. Each copy's `matches` is `[namesPerson, isHeld, isRetained]`. An erased id is
 * barred whatever its time, so all the rows and versions that share an id are removed or kept together.
 */
export function selectErasableIds(
  rows: readonly InspectedRow[],
  removable: ReadonlySet<InspectedRow>,
): { ids: string[]; counts: RemovalCounts } {
  const counts = { rows: 0, unverified: 0 };
  const ids: string[] = [];
  for (const [id, rowsWithId] of Map.groupBy(rows, (row) => row.id)) {
    const matches = rowsWithId.flatMap(({ copies }) => copies.map((copy) => copy.matches));
    if (!matches.some(([namesPerson]) => namesPerson)) continue;
    if (matches.some(([, isHeld, isRetained]) => isHeld || isRetained)) continue;
    const isErasable = rowsWithId.every((row) => removable.has(row));
    counts[isErasable ? 'rows' : 'unverified'] += countStoredRows(rowsWithId);
    if (isErasable) ids.push(id);
  }
  return { ids, counts };
}
