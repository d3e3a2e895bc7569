// Finds secrets in tabular data, where the column names are listed apart from the rows: in JSON, or in an SQL `INSERT`.
import { getMember, isObject, type Json, type JsonObject } from '../json/value.ts';
import type { NameClassifier } from './names.ts';
import { findQuotedSpan, matchAt, type TextSpan } from './spans.ts';
import { isMasked, REDACTED, type SecretTest } from './values.ts';

const COLUMNS_KEY = /^(?:(?:column|key|field)_?names|columns|cols|fields|keys|names|headers?)$/i;
const ROWS_KEY = /^(?:(?:column|key|field|old|new)?_?values|rows?|records|data)$/i;

export const mayHoldRows = (key: string): boolean => ROWS_KEY.test(key);

/** Chooses a test for each column that the object lists, for example in wal2json's `columnnames`. */
export function chooseColumnTests(object: JsonObject, names: NameClassifier): (SecretTest | null)[] {
  const key = Object.keys(object).find((candidate) => Array.isArray(object[candidate]) && COLUMNS_KEY.test(candidate));
  const columns = key === undefined ? [] : (object[key] as Json[]);
  return columns.map((column) => {
    const name = isObject(column) ? getMember(column, 'name') : column;
    return typeof name === 'string' ? names.chooseKeyTest(name) : null;
  });
}

/** Redacts the values of secret columns. `rows` is either a single row or a list of rows. */
export function redactRows(rows: Json[], tests: readonly (SecretTest | null)[]): Json[] {
  if (!tests.some(Boolean)) return rows;
  const redactRow = (row: Json[]): Json[] => {
    const redacted = row.map((value, index) =>
      value !== null && typeof value !== 'boolean' && tests[index]?.(value) ? REDACTED : value,
    );
    return redacted.some((value, index) => value !== row[index]) ? redacted : row;
  };
  if (!rows.every(Array.isArray)) return rows.length === tests.length && !rows.every(isObject) ? redactRow(rows) : rows;
  const redacted = rows.map(redactRow);
  return redacted.some((row, index) => row !== rows[index]) ? redacted : rows;
}

const COLUMNS_AND_VALUES = /\(([^()]{1,4096})\)(?:\s|\\[nrt]){0,64}values(?:\s|\\[nrt]){0,64}(?=\()/gi;
const SQL_TOKEN = /[(),]|\\{0,31}["']|\[REDACTED\]|[\w$:?.@]+/g;
const NEXT_ROW = /(?:\s|\\[nrt]){0,64},(?:\s|\\[nrt]){0,64}(?=\()/y;

/** Appends to `spans` the secrets in the row that opens at `start`. Returns the index at which the row ends. */
function readSqlRow(text: string, start: number, tests: readonly (SecretTest | null)[], spans: TextSpan[]): number {
  let column = 0;
  let depth = 0;
  let isFirstLiteral = true;
  let position = start;
  for (let token = matchAt(SQL_TOKEN, text, position); token; token = matchAt(SQL_TOKEN, text, position)) {
    const quoted = findQuotedSpan(text, token.index);
    position = (quoted?.end ?? token.index) + token[0].length;
    if (token[0] === '(') depth++;
    if (token[0] === ')' && --depth === 0) return position;
    if (token[0] === ',' && depth === 1) [column, isFirstLiteral] = [column + 1, true];
    const literal = quoted ?? (/^\d+$/.test(token[0]) ? { start: token.index, end: position } : null);
    if (!literal || !isFirstLiteral) continue;
    // In crypt('secret', gen_salt('bf')), only the first literal is the secret.
    isFirstLiteral = false;
    const value = text.slice(literal.start, literal.end);
    if (value !== '' && !isMasked(value) && tests[column]?.(value)) spans.push(literal);
  }
  return text.length;
}

export function findSecretsInSqlRows(text: string, names: NameClassifier): TextSpan[] {
  const spans: TextSpan[] = [];
  if (!/values/i.test(text)) return spans;
  let position = 0;
  for (
    let header = matchAt(COLUMNS_AND_VALUES, text, position);
    header;
    header = matchAt(COLUMNS_AND_VALUES, text, position)
  ) {
    position = header.index + header[0].length;
    const tests = (header[1] ?? '').split(',').map((column) => names.chooseKeyTest(column.replace(/\\[nrt]|\W/g, '')));
    if (!tests.some(Boolean)) continue;
    for (let gap: string | undefined = ''; gap !== undefined; gap = matchAt(NEXT_ROW, text, position)?.[0]) {
      position = readSqlRow(text, position + gap.length, tests, spans);
    }
  }
  return spans;
}
