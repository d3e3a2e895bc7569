import { buildFilterTree, compileClauses } from '@annals/filter';
import type { Parameters } from '../clickhouse/parameters.ts';
import type { TimeWindow } from './windows.ts';

/** The SQL conditions for the rows of a period. An open end adds no condition. */
export const periodClauses = ({ from, to }: TimeWindow, params: Parameters): string[] =>
  compileClauses(buildFilterTree({ from, to }), params).rowClauses;
