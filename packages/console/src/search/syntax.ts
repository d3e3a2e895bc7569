// The search box's syntax, which is words and `field:value` terms. Quoted text may contain spaces and colons, and a
// doubled quote inside it stands for one quote.
import type { FieldFilters } from '../api/types.ts';
import { FIELD_NAMES, resolveField } from './fields.ts';

export interface Term {
  /** What was typed before the colon. */
  name: string | undefined;
  value: string;
  isUnclosed: boolean;
  start: number;
  end: number;
}

/**
 * Curly quotes are accepted because phones and word processors insert them. `https://` starts a word and not a filter.
 */
const TERM =
  /(?=\S)(?:(?<name>-?[a-z][\w.-]*):(?!\/\/)\s*)?(?:"(?<straight>(?:[^"]|"")*)(?<closed>")?|[“„](?<curly>[^”“]*)(?<curled>[”“])?|(?<bare>\S*))/gi;

const FILTER_PREFIX = /^-?[a-z][\w.-]*:(?!\/\/)/i;
const OPERATOR = /^(AND|OR|NOT)$/;

export function splitTerms(text: string): Term[] {
  return Array.from(text.matchAll(TERM), ({ 0: whole, index, groups = {} }) => ({
    name: groups.name,
    value: groups.straight?.replaceAll('""', '"') ?? groups.curly ?? groups.bare ?? '',
    isUnclosed: groups.bare === undefined && !groups.closed && !groups.curled,
    start: index,
    end: index + whole.length,
  }));
}

/**
 * Throws an error for the user if the search is invalid. An unknown field is an error, because a search for it as a
 * word would find nothing and suggest that nothing happened.
 */
export function parseSearch(text: string): FieldFilters {
  const fieldFilters: FieldFilters = {};
  const words: string[] = [];
  for (const { name, value, isUnclosed, start, end } of splitTerms(text)) {
    const typed = text.slice(start, end);
    if (isUnclosed) throw new Error('A quote is not closed');
    if (OPERATOR.test(typed) || name?.startsWith('-'))
      throw new Error(
        'A search has no AND, OR or NOT. An event must match every field, and a repeated field matches any of its values',
      );
    if (name === undefined) {
      words.push(value);
      continue;
    }
    const field = resolveField(name);
    if (!field) throw new Error(`“${name}” is not a field. To look for it as a word, put it in quotes`);
    // In `actor: action:read`, the text after the space is the next filter and not the value.
    if (!value || FILTER_PREFIX.test(/^[^:]*:\s+(.*)/.exec(typed)?.[1] ?? ''))
      throw new Error(`${name}: needs a value`);
    fieldFilters[field] = [...new Set([...(fieldFilters[field] ?? []), value])];
  }
  const q = words.join(' ').trim();
  return q ? { ...fieldFilters, q: [q] } : fieldFilters;
}

const quote = (text: string): string => `"${text.replaceAll('"', '""')}"`;

export const formatTerm = (field: string, value: string): string =>
  `${field}:${/\s|^["“„]|^\/\/|^$/.test(value) ? quote(value) : value}`;

export function formatSearch(fieldFilters: FieldFilters): string {
  const filters = FIELD_NAMES.flatMap((field) => (fieldFilters[field] ?? []).map((value) => formatTerm(field, value)));
  const words = (fieldFilters.q ?? []).flatMap((search) => search.split(/\s+/));
  return [
    ...filters,
    ...words.map((word) =>
      /^["“„]/.test(word) || FILTER_PREFIX.test(word) || OPERATOR.test(word) ? quote(word) : word,
    ),
  ].join(' ');
}
