import { type ColumnPath, readColumn, toColumnName } from '../columns.ts';
import type { CountableComparison } from './comparison.ts';

type NumberColumn = 'statusCode' | 'entityCount';
type TextColumn = Exclude<ColumnPath, NumberColumn | 'occurredAt'>;

/** The column has exactly this text, in this letter case. */
export function equalsText(column: TextColumn): CountableComparison<string> {
  const name = toColumnName(column);
  return {
    columns: [column],
    compile: (texts, params) => `${name} IN ${params.texts(texts)}`,
    matches: (row, text) => readColumn(row, column) === text,
    groupBySql: name,
  };
}

/** The column has this number, which must not be 0: that is how an unknown number is stored. */
export function equalsNumber(column: NumberColumn): CountableComparison<number> {
  const name = toColumnName(column);
  return {
    columns: [column],
    compile: (numbers, params) => `${name} IN ${params.bind('Array(UInt32)', numbers)}`,
    matches: (row, number) => readColumn(row, column) === number,
    groupBySql: `if(${name} = 0, '', toString(${name}))`,
  };
}
