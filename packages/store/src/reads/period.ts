import { buildFilterTree, compileClauses } from '@annals/filter';
import type { QueryParameters } from '../clickhouse/parameters.ts';
import type { TimeWindow } from './windows.ts';

/** The SQL conditions for the rows of a period. An open end adds no condition. */
export const compilePeriodClauses = ({ from, to }: TimeWindow, params: QueryParameters): string[] =>
  compileClauses(buildFilterTree({ from, to }), params).rowClauses;
