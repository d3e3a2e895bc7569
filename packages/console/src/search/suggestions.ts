import { useGet } from '../api/queries.ts';
import type { Filters } from '../api/types.ts';
import { formatNumber } from '../ui/format.ts';
import { FIELD_NAMES, FIELDS, isGroupable, resolveField } from './fields.ts';
import { formatTerm, splitTerms } from './syntax.ts';

const MAX_SUGGESTIONS = 8;
/** A field's values are fetched once and filtered in the browser, because the audit log records each read. */
const MAX_FETCHED_VALUES = 500;

export interface Suggestion {
  label: string;
  note: string;
  /** The search box's whole text after the suggestion is accepted. */
  text: string;
  /** Whether the suggestion completes a term, so that the search can run. */
  isComplete: boolean;
}

/**
 * Returns a field's most common values among the rows that match the other filters. The list is empty while it loads.
 */
function useTopValues(name: string | undefined, filters: Filters): { value: string; count: number }[] {
  const field = resolveField(name ?? '');
  const by = field && isGroupable(field) ? field : undefined;
  const query = by && { ...filters, [by]: undefined, by, limit: MAX_FETCHED_VALUES, interval: 'year' };
  const { data } = useGet('/v1/stats', { query }, { enabled: by !== undefined, staleTime: 60_000 });
  return (data?.top ?? []).flatMap(({ value, count }) => (value === null ? [] : [{ value: String(value), count }]));
}

/** Suggests completions for the last term: a field's name, or a value if the colon has been typed. */
export function useSuggestions(text: string, filters: Filters, isEnabled: boolean): Suggestion[] {
  const last = splitTerms(text).at(-1);
  const term = last?.end === text.length ? last : undefined;
  const before = text.slice(0, term?.start);
  const typed = term?.value.toLowerCase() ?? '';
  const name = term?.name;
  const values = useTopValues(isEnabled ? name : undefined, filters);
  const suggestions =
    name === undefined
      ? FIELD_NAMES.filter((field) => field.toLowerCase().includes(typed) || resolveField(typed) === field).map(
          (field) => ({
            label: `${field}:`,
            note: FIELDS[field].summary,
            text: `${before}${field}:`,
            isComplete: false,
          }),
        )
      : values
          .filter(({ value }) => value.toLowerCase().includes(typed))
          .map((top) => ({
            label: top.value,
            note: formatNumber(top.count),
            text: `${before}${formatTerm(name, top.value)} `,
            isComplete: true,
          }));
  return suggestions.slice(0, MAX_SUGGESTIONS);
}
