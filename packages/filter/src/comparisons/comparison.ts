import type { ColumnPath, MatchableRow } from '../columns.ts';

/** Each method binds a value to the query, and returns the SQL that stands for the value. The store implements this. */
export interface SqlBinder {
  bind(type: string, value: unknown): string;
  text(value: string): string;
  texts(values: readonly string[]): string;
  time(milliseconds: number): string;
  id(hex: string): string;
}

/**
 * How a field is compared with the values that a filter asks for, in SQL and in memory. The two must agree, which
 * `store/src/reads/filters.live.test.ts` checks for every field.
 */
export interface Comparison<Value> {
  /** Every column that the comparison reads. The compiler works out from these where in a query the SQL belongs. */
  columns: readonly ColumnPath[];
  /**
   * SQL for whether a row matches any of the values, of which there is at least one. Every value must go through
   * `params`. `rowWords` is the SQL for the row's searchable words, which only `q` uses.
   */
  compile(values: readonly Value[], params: SqlBinder, rowWords: string): string;
  matches(row: MatchableRow, value: Value): boolean;
}

export interface CountableComparison<Value> extends Comparison<Value> {
  /** SQL for the text that counts group rows by. The text is empty where the field is unknown. */
  groupBySql: string;
}
