import { useState } from 'react';
import type { Filters, Matches } from '../api/types.ts';
import { type Amendment, useAddress } from '../shell/address.ts';
import type { UsedParameters } from '../shell/unused-parameters.ts';
import { type Period, periodIn } from '../time/period.ts';
import { FIELD_NAMES, matchesIn } from './fields.ts';

export interface View {
  matches: Matches;
  period: Period;
  /** The field filters and the period together, as the API takes them. */
  filters: Filters;
  /** Recomputes a preset period, such as "Last 7 days", from the current time. */
  renew(ifOlderThanMs?: number): void;
}

/**
 * Reads the search from the URL. A preset counts back from the time of the last search, so that the list doesn't shift
 * between searches.
 */
export function useView(usualPreset: string): View {
  const { params } = useAddress();
  const matches = matchesIn(params);
  const asked = JSON.stringify([matches, params.get('range')]);
  const [last, setLast] = useState({ asked, at: Date.now() });
  const renew = (ifOlderThanMs = 0): void => {
    if (Date.now() - last.at >= ifOlderThanMs) setLast({ asked, at: Date.now() });
  };
  if (last.asked !== asked) setLast({ asked, at: Date.now() });
  const period = periodIn(params, usualPreset, last.at);
  return { matches, period, filters: { ...matches, from: period.from, to: period.to }, renew };
}

/** Returns the URL parameters that the period was read from. Explicit bounds override a preset. */
export const periodParameters = (params: URLSearchParams, { preset }: Period): UsedParameters => ({
  from: params.get('from'),
  to: params.get('to'),
  range: preset,
});

/** Returns the changes that replace the URL's field filters with these. */
export const replacing = (matches: Matches): Amendment => ({
  ...Object.fromEntries([...FIELD_NAMES, 'q', 'open'].map((name) => [name, null])),
  ...matches,
});
