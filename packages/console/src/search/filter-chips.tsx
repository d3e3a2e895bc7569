import type { ReactNode } from 'react';
import { describeBounds } from '../time/period.ts';
import { useClock } from '../time/time.tsx';
import { shortened } from '../ui/figures.ts';
import { termFor } from './syntax.ts';

/** Shows the filters of an export or a hold. Each filter may be one value or a list. */
export function FilterChips({ filters }: { filters: Record<string, unknown> }): ReactNode {
  const clock = useClock();
  const { dateFrom, dateTo, from = dateFrom, to = dateTo, ...matches } = filters;
  const terms = Object.entries(matches).flatMap(([name, values]) =>
    [values ?? []].flat().map((value) => (name === 'q' ? `“${value}”` : termFor(name, String(value)))),
  );
  return (
    <>
      <span className="row chips">
        {terms.length === 0 && 'Every event'}
        {Array.from(new Set(terms), (term) => (
          <code key={term} className="chip">
            <bdi>{shortened(term, 200)}</bdi>
          </code>
        ))}
      </span>
      <small>{describeBounds({ from: from?.toString(), to: to?.toString() }, clock)}</small>
    </>
  );
}
