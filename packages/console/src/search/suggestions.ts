import { useGet } from '../api/queries.ts';
import type { Filters } from '../api/types.ts';
import { count } from '../ui/figures.ts';
import { FIELD_NAMES, FIELDS, fieldNamed, isCounted } from './fields.ts';
import { termFor, termsIn } from './syntax.ts';

const MAX_SHOWN = 8;
/** A field's values are fetched once and filtered in the browser, because the audit log records each read. */
const VALUES_FETCHED = 500;

export interface Suggestion {
  label: string;
  note: string;
  /** The search box's whole text after the suggestion is accepted. */
  text: string;
  /** Whether the suggestion completes a term, so that the search can run. */
  isWhole: boolean;
}

/**
 * Returns a field's most common values among the rows that match the other filters. The list is empty while it loads.
 */
function useValuesOf(name: string | undefined, filters: Filters): { value: string; count: number }[] {
  const field = fieldNamed(name ?? '');
  const by = field && isCounted(field) ? field : undefined;
  const query = by && { ...filters, [by]: undefined, by, limit: VALUES_FETCHED, interval: 'year' };
  const { data } = useGet('/v1/stats', { query }, { enabled: by !== undefined, staleTime: 60_000 });
  return (data?.top ?? []).flatMap(({ value, count }) => (value === null ? [] : [{ value: String(value), count }]));
}

/** Suggests completions for the last term: a field's name, or a value if the colon has been typed. */
export function useSuggestions(text: string, filters: Filters, isWanted: boolean): Suggestion[] {
  const last = termsIn(text).at(-1);
  const term = last?.end === text.length ? last : undefined;
  const before = text.slice(0, term?.start);
  const typed = term?.value.toLowerCase() ?? '';
  const name = term?.name;
  const values = useValuesOf(isWanted ? name : undefined, filters);
  const suggestions =
    name === undefined
      ? FIELD_NAMES.filter((field) => field.toLowerCase().includes(typed) || fieldNamed(typed) === field).map(
          (field) => ({
            label: `${field}:`,
            note: FIELDS[field],
            text: `${before}${field}:`,
            isWhole: false,
          }),
        )
      : values
          .filter(({ value }) => value.toLowerCase().includes(typed))
          .map((top) => ({
            label: top.value,
            note: count(top.count),
            text: `${before}${termFor(name, top.value)} `,
            isWhole: true,
          }));
  return suggestions.slice(0, MAX_SHOWN);
}
