// Applies a filter tree in memory, to a row that isn't stored. `sql.ts` does the same for stored rows.
import { buildFilterTree } from './build-tree.ts';
import type { MatchableRow } from './columns.ts';
import { ALL_FIELDS } from './fields.ts';
import type { Filters } from './filters.ts';
import type { FilterTree } from './tree.ts';

export function matchesTree(tree: FilterTree, row: MatchableRow): boolean {
  switch (tree.kind) {
    case 'and':
      return tree.children.every((child) => matchesTree(child, row));
    case 'or':
      return tree.children.some((child) => matchesTree(child, row));
    case 'not':
      return !matchesTree(tree.child, row);
    case 'time':
      return tree.operator === '>=' ? row.facts.occurredAt >= tree.time : row.facts.occurredAt < tree.time;
    case 'field':
      return tree.values.some((value) => ALL_FIELDS[tree.field].comparison.matches(row, value));
  }
}

/** Whether a hold with these filters covers the row. */
export const matchesFilters = (filters: Filters, row: MatchableRow): boolean =>
  matchesTree(buildFilterTree(filters), row);
