import type { ReactNode } from 'react';
import { useAddress } from '../shell/address.ts';
import { usePreferences } from '../shell/preferences.ts';
import { ago, Clock, type Style } from './clock.ts';

const CLOCKS = { utc: new Clock('utc'), local: new Clock('local') };

/** Returns the formatter for the time zone in the URL, or else for the zone that was last chosen in this browser. */
export function useClock(): Clock {
  const named = useAddress().params.get('tz');
  const { zone } = usePreferences();
  return CLOCKS[named === 'utc' || named === 'local' ? named : zone];
}

export function Time({ at, as = 'dateMinute' }: { at: string; as?: Style | 'ago' }): ReactNode {
  const clock = useClock();
  return (
    <time dateTime={at} title={clock.show(at, 'exact')}>
      {as === 'ago' ? ago(at, Date.now()) : clock.show(at, as)}
    </time>
  );
}
