import type { ReactNode } from 'react';
import { usePreferences } from '../shell/preferences.ts';
import { useViewUrl } from '../shell/view-url.ts';
import { formatAge, TimeFormatter, type TimeStyle } from './time-formatter.ts';

const FORMATTERS = { utc: new TimeFormatter('utc'), local: new TimeFormatter('local') };

/** Returns the formatter for the time zone in the URL, or else for the zone that was last chosen in this browser. */
export function useTimeFormatter(): TimeFormatter {
  const requested = useViewUrl().params.get('tz');
  const { zone } = usePreferences();
  return FORMATTERS[requested === 'utc' || requested === 'local' ? requested : zone];
}

export function Time({ at, as = 'dateMinute' }: { at: string; as?: TimeStyle | 'ago' }): ReactNode {
  const formatter = useTimeFormatter();
  return (
    <time dateTime={at} title={formatter.format(at, 'exact')}>
      {as === 'ago' ? formatAge(at, Date.now()) : formatter.format(at, as)}
    </time>
  );
}
