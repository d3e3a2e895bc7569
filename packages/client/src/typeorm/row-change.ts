import { asText, canonical, type JsonObject, type Redactor } from '@annals/record';
import type { EntityMetadata, ObjectLiteral } from 'typeorm';
import { toJson } from '../to-json.ts';
import type { Column, Plan } from './auditable.ts';

/** The id of the rows that a statement changed without TypeORM knowing which. */
export const UNKNOWN_ROWS = '*';
const MASK = '***';
const EXACT_TYPES = ['numeric', 'decimal', 'bigint', 'int8'];
const BY_SQL = '(computed in SQL)';

export interface RowChange {
  entityName: string;
  entityId: string;
  operation: 'INSERT' | 'UPDATE' | 'DELETE';
  oldValues: JsonObject | null;
  newValues: JsonObject | null;
}

/** What TypeORM knows of a write. */
export interface Write {
  metadata: EntityMetadata;
  operation: RowChange['operation'];
  /** What holds the primary key, if anything does. */
  keyed: ObjectLiteral | undefined;
  before?: ObjectLiteral | undefined;
  /** The caller's copy, for what `before` lacks: TypeORM loads no relations for a removal. */
  held?: ObjectLiteral | undefined;
  after?: ObjectLiteral | undefined;
  /** The columns that an update set. Unless given, they are all that have a value. */
  touched?: readonly Column[];
}

function valuesOf(entity: ObjectLiteral | undefined, columns: readonly Column[]): JsonObject | null {
  const pairs = columns.map((column) => {
    const value: unknown = entity && column.getEntityValue(entity);
    return [column.propertyPath, typeof value === 'function' ? BY_SQL : value];
  });
  return entity ? (toJson(Object.fromEntries(pairs)) as JsonObject) : null;
}

/** A key of several columns is their JSON. */
function idOf({ metadata: { primaryColumns }, keyed }: Write): string {
  const key = valuesOf(keyed, primaryColumns) ?? {};
  const [first, ...others] = Object.values(key).filter((part) => part !== BY_SQL);
  if (first === undefined || others.length + 1 < primaryColumns.length) return UNKNOWN_ROWS;
  return (others.length === 0 && asText(first)) || canonical(key);
}

/** Postgres gives a numeric back as `'40.00'`, which TypeORM takes to differ from the `40` that it was saved as. */
function differs(column: Column, { before, after }: Write): boolean {
  const [was, is] = [before, after].map((entity) => {
    const value = valuesOf(entity, [column])?.[column.propertyPath];
    const digits = EXACT_TYPES.includes(`${column.type}`) ? asText(value) : null;
    return digits?.replace(/(\.\d*[1-9])0+$|\.0+$/, '$1') ?? (value === undefined ? value : canonical(value));
  });
  return was === undefined || was !== is;
}

function masked(values: JsonObject, { sensitive }: Plan): JsonObject {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, sensitive.has(name) ? MASK : value]));
}

/** `null` for an update that changed nothing which is audited. */
export function changeOf(write: Write, plan: Plan, redactor: Redactor): RowChange | null {
  const { metadata, operation, touched } = write;
  const columns = plan.columns.filter((column) => !touched || (touched.includes(column) && differs(column, write)));
  const before = write.before ? { ...valuesOf(write.held, columns), ...valuesOf(write.before, columns) } : null;
  const after = valuesOf(write.after, columns);
  if (operation === 'UPDATE' && after && Object.keys(after).length === 0) return null;
  // In a table of settings, the unchanged `key` is what says that the changed `value` is a secret.
  const naming = plan.columns.filter(({ propertyPath }) => propertyPath === 'key' || propertyPath === 'field');
  const names = { ...valuesOf(write.before, naming), ...valuesOf(write.after, naming) };
  const safe = redactor.diff({ ...names, ...before }, { ...names, ...after });
  const shown = (values: JsonObject | null, side: JsonObject): JsonObject | null =>
    values && masked(Object.fromEntries(Object.keys(values).map((name) => [name, side[name] ?? null])), plan);
  return {
    entityName: metadata.tableName,
    entityId: idOf(write),
    operation,
    oldValues: shown(before, safe[0]),
    newValues: shown(after, safe[1]),
  };
}
