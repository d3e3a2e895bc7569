// The fields that `/v1/stats` can group rows by: those whose entry in the registry has `isCountable`.
import type { FilterField } from './field.ts';
import { FILTER_FIELDS, type FilterFieldName } from './fields.ts';
import { LIST_FILTERS } from './filters.ts';

export type CountedFieldName = {
  [Name in FilterFieldName]: (typeof FILTER_FIELDS)[Name] extends { isCountable: true } ? Name : never;
}[FilterFieldName];

const fields: Record<FilterFieldName, FilterField> = FILTER_FIELDS;

export const COUNTED_FIELDS: readonly CountedFieldName[] = LIST_FILTERS.filter(
  (name): name is CountedFieldName => fields[name].isCountable === true,
);

/** SQL for the text that rows are grouped by. The text is empty where the field is unknown. */
export const compileGroupKey = (name: CountedFieldName): string => FILTER_FIELDS[name].comparison.groupBySql;

/** Turns a group's text back into the field's value. */
export function parseGroupKey(name: CountedFieldName, text: string): string | number | null {
  if (text === '') return null;
  return fields[name].accepts?.type === 'integer' ? Number(text) : text;
}
