import type { Comparison } from './comparison.ts';

/**
 * Canonical JSON puts `changedFields` first, so a pattern can cut the list out. ClickHouse then needn't parse the rest
 * of `changes`, which fails if that holds a huge number.
 */
const CHANGED_FIELDS = String.raw`JSONExtract(extract(changes, '^\\{"changedFields":(\\[(?:"(?:[^"\\\\]|\\\\.)*",?)*\\])'), 'Array(String)')`;

/** The row's `changes.changedFields` lists this name. */
export const hasChangedField: Comparison<string> = {
  columns: ['changes'],
  compile: (names, params) => `hasAny(${CHANGED_FIELDS}, ${params.texts(names)})`,
  matches: ({ facts }, name) => JSON.parse(facts.changes ?? '{}').changedFields?.includes(name) ?? false,
};
