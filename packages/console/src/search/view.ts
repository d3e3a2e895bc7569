import { useState } from 'react';
import type { Filters, Matches } from '../api/types.ts';
import { type Amendment, useAddress } from '../shell/address.ts';
import { type Period, periodIn } from '../time/period.ts';
import { FIELD_NAMES, matchesIn } from './fields.ts';

export interface View {
  matches: Matches;
  period: Period;
  /** Both of those, as the API takes them. */
  filters: Filters;
}

/** What the address asks of the log. A preset counts back from when the page was opened or the period chosen. */
export function useView(usualPreset: string): View {
  const { params } = useAddress();
  const range = params.get('range');
  const [chosen, setChosen] = useState({ range, at: Date.now() });
  if (chosen.range !== range) setChosen({ range, at: Date.now() });
  const matches = matchesIn(params);
  const period = periodIn(params, usualPreset, chosen.at);
  return { matches, period, filters: { ...matches, from: period.from, to: period.to } };
}

/** Puts these filters in place of the address's own. */
export const replacing = (matches: Matches): Amendment => ({
  ...Object.fromEntries([...FIELD_NAMES, 'q', 'open'].map((name) => [name, null])),
  ...matches,
});
