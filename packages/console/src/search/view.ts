import { useState } from 'react';
import type { Filters, Matches } from '../api/types.ts';
import { type Amendment, useAddress } from '../shell/address.ts';
import type { UsedParameters } from '../shell/unused-parameters.ts';
import { type Period, periodIn } from '../time/period.ts';
import { FIELD_NAMES, matchesIn } from './fields.ts';

export interface View {
  matches: Matches;
  period: Period;
  /** Both of those, as the API takes them. */
  filters: Filters;
  /** Counts a preset back from now. */
  renew(ifOlderThanMs?: number): void;
}

/** What the address asks of the log. A preset counts back from the last search, so that the list holds still between two. */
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

/** The parameters that the period was taken from. Given bounds take the place of a preset. */
export const periodParameters = (params: URLSearchParams, { preset }: Period): UsedParameters => ({
  from: params.get('from'),
  to: params.get('to'),
  range: preset,
});

/** Puts these filters in place of the address's own. */
export const replacing = (matches: Matches): Amendment => ({
  ...Object.fromEntries([...FIELD_NAMES, 'q', 'open'].map((name) => [name, null])),
  ...matches,
});
