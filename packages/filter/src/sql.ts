// Compiles a filter tree into conditions on ClickHouse's `audit_events`. `matcher.ts` does the same in memory.
import { type ColumnPath, isArrivalColumn, isRowColumn } from './columns.ts';
import type { SqlBinder } from './comparisons/comparison.ts';
import { ALL_FIELDS } from './fields.ts';
import { SEARCH_WORDS } from './search/sql.ts';
import { type FilterTree, listColumns, listConditions, or } from './tree.ts';

function compileNode(tree: FilterTree, params: SqlBinder, rowWords: string): string {
  const compileChild = (child: FilterTree): string => `(${compileNode(child, params, rowWords)})`;
  switch (tree.kind) {
    case 'and':
      return tree.children.map(compileChild).join(' AND ') || 'true';
    case 'or':
      return tree.children.map(compileChild).join(' OR ') || 'false';
    case 'not':
      return `NOT ${compileChild(tree.child)}`;
    case 'time':
      return `occurred_at ${tree.operator} ${params.time(tree.time)}`;
    case 'field':
      if (tree.values.length === 0) return 'false';
      return ALL_FIELDS[tree.field].comparison.compile(tree.values, params, rowWords);
  }
}

/** SQL for whether a stored copy of a row matches the tree. Put it in parentheses before combining it with other SQL. */
export const compileTree = (tree: FilterTree, params: SqlBinder): string => compileNode(tree, params, SEARCH_WORDS);

/** A tree as SQL conditions that must all be true, sorted by what they can tell apart. */
export interface FilterClauses {
  /** Each of these is true for all versions of a row, or for none. */
  rowClauses: string[];
  /** Each of these may be true for one version of a row and false for another. */
  versionClauses: string[];
  /**
   * Whether a clause reads how the row arrived. Only a version's first arrival counts, but later copies stay in the
   * table until a merge, so the query needs `FINAL`.
   */
  needsFirstArrival: boolean;
}

const splitAnd = (tree: FilterTree): FilterTree[] => (tree.kind === 'and' ? tree.children.flatMap(splitAnd) : [tree]);

/** Lists the columns that the tree reads and in which the versions of one row may differ. */
const listVersionColumns = (tree: FilterTree): ColumnPath[] =>
  listConditions(tree)
    .filter((condition) => condition.kind === 'field' && !ALL_FIELDS[condition.field].isRowLevel)
    .flatMap(listColumns)
    .filter((column) => !isRowColumn(column));

export function compileClauses(tree: FilterTree, params: SqlBinder): FilterClauses {
  const clauses: FilterClauses = { rowClauses: [], versionClauses: [], needsFirstArrival: false };
  for (const part of splitAnd(tree)) {
    const columns = listVersionColumns(part);
    (columns.length === 0 ? clauses.rowClauses : clauses.versionClauses).push(compileTree(part, params));
    clauses.needsFirstArrival ||= columns.some(isArrivalColumn);
  }
  return clauses;
}

const hasSearch = (tree: FilterTree): boolean =>
  listConditions(tree).some((condition) => condition.kind === 'field' && condition.field === 'q');

/**
 * SQL for whether a stored copy matches any of many trees, such as all holds. The long expression for a row's words is
 * written once and given a name, because ClickHouse would analyse every copy of it, and hundreds of copies make a query
 * very slow. The text index can't serve that form, so a search should use `compileTree` or `compileClauses`.
 */
export function compileAnyTree(trees: readonly FilterTree[], params: SqlBinder): string {
  const { searching = [], others = [] } = Object.groupBy(trees, (tree) => (hasSearch(tree) ? 'searching' : 'others'));
  const othersSql = compileTree(or(others), params);
  if (searching.length === 0) return othersSql;
  const searchingSql = compileNode(or(searching), params, 'row_words');
  return `${othersSql} OR arrayExists(row_words -> ${searchingSql}, [${SEARCH_WORDS}])`;
}
