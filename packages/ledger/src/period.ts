import { DAY_MS } from '@annals/record';
import type { Leaf, Period } from '@annals/tlog';

/**
 * Returns the whole days in which the leaves' rows occurred. The ledger keeps a period for ever, so an exact one would
 * reveal the time of a row that has been erased.
 */
export function computePeriod(leaves: readonly Pick<Leaf, 'occurredAt'>[]): Period {
  let [first, last] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const { occurredAt } of leaves) [first, last] = [Math.min(first, occurredAt), Math.max(last, occurredAt)];
  return { from: Math.floor(first / DAY_MS) * DAY_MS, to: (Math.floor(last / DAY_MS) + 1) * DAY_MS };
}

/** A missing end of `other` is unbounded. */
export const overlaps = ({ from, to }: Period, other: Partial<Period>): boolean =>
  from < (other.to ?? Number.POSITIVE_INFINITY) && to > (other.from ?? Number.NEGATIVE_INFINITY);
