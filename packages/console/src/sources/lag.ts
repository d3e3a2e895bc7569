import type { Source } from '../api/types.ts';
import { formatNumber } from '../ui/format.ts';

type SourceLag = Pick<Source, 'channel' | 'lag'>;

/** Events that are sent over HTTP, and Annals' own events, don't come through a bus and so have no lag. */
const hasBus = ({ channel }: SourceLag): boolean => channel !== 'http' && channel !== 'annals';

export function describeLag(source: SourceLag): string {
  if (source.lag !== null) return formatNumber(source.lag);
  return hasBus(source) ? 'Unknown' : '—';
}

/** A bus whose lag can't be measured may hold any number of messages, so the others' sum is only a lower bound. */
export function describeTotalLag(sources: readonly SourceLag[]): string {
  const total = sources.flatMap(({ lag }) => lag ?? []).reduce((sum, lag) => sum + lag, 0);
  if (!sources.some((source) => hasBus(source) && source.lag === null)) return formatNumber(total);
  return total > 0 ? `At least ${formatNumber(total)}` : 'Unknown';
}
