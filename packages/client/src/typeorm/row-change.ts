import { createRowLabelTest } from '@annals/formats';
import {
  asText,
  canonical,
  cut,
  findKeyRole,
  type Json,
  type JsonObject,
  LIMITS,
  type Redactor,
  Rejected,
  withBudget,
} from '@annals/record';
import type { EntityMetadata, ObjectLiteral } from 'typeorm';
import { type SizeLimit, toJson } from '../to-json.ts';
import { type Column, type Plan, planFor } from './auditable.ts';

/** The id of the rows that a statement changed without TypeORM knowing which. */
const UNKNOWN_ROWS = '*';
const MASK = '***';
const EXACT_TYPES = ['numeric', 'decimal', 'bigint', 'int8'];
/** Both sides of a change to it fit in the megabyte that Kafka takes by default. */
const VALUE_LIMIT: SizeLimit = { bytes: 256 * 1024, sentence: 'It is longer than 256 KiB' };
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

/** As the database holds it, so that what a transformer encrypts stays encrypted. */
function storedValue(entity: ObjectLiteral, column: Column): unknown {
  const value: unknown = column.getEntityValue(entity);
  if (typeof value === 'function') return BY_SQL;
  return value === undefined ? value : column.getEntityValue(entity, true);
}

/** No value may make a message that Annals refuses, since that would fail the host's write. */
function jsonOf(value: unknown, redactor: Redactor): Json {
  try {
    // It is tried as deep as it will lie in its message.
    const nested = toJson([[[value]]], VALUE_LIMIT) as [[[Json]]];
    withBudget((budget) => {
      budget.countTree(nested);
      redactor.redactValue(nested);
    });
    return nested[0][0][0];
  } catch (error) {
    if (error instanceof Rejected) return { _omitted: error.message };
    throw error;
  }
}

function valuesOf(entity: ObjectLiteral | undefined, columns: readonly Column[], redactor: Redactor): JsonObject {
  const pairs = columns.map((column) => [column.propertyPath, entity && storedValue(entity, column)] as const);
  return Object.fromEntries(
    pairs.flatMap(([name, value]) => (value === undefined ? [] : [[name, jsonOf(value, redactor)]])),
  );
}

/** A key of several columns is their JSON. A secret one, as in a table of sessions, is masked. */
function idOf({ metadata: { primaryColumns }, keyed }: Write, { sensitive }: Plan, redactor: Redactor): string {
  const key: JsonObject = {};
  for (const column of primaryColumns) {
    const name = column.propertyPath;
    const value = keyed && storedValue(keyed, column);
    if (value === undefined || value === BY_SQL) return UNKNOWN_ROWS;
    const part = value instanceof Uint8Array ? Buffer.from(value).toString('hex') : toJson(value);
    key[name] = sensitive.has(name) || redactor.isSecret(name, part) ? MASK : redactor.redactValue(part);
  }
  const [first, ...others] = Object.values(key);
  return cut((others.length === 0 && asText(first)) || canonical(key), LIMITS.nameCharacters);
}

/** Postgres gives a numeric back as `'40.00'`, which TypeORM takes to differ from the `40` that it was saved as. */
function isSameNumber(column: Column, { before, after }: Write): boolean {
  if (!before || !after || !EXACT_TYPES.includes(`${column.type}`)) return false;
  const [was, is] = [before, after].map((entity) =>
    asText(storedValue(entity, column))?.replace(/(\.\d*[1-9])0+$|\.0+$/, '$1'),
  );
  return was !== undefined && was === is;
}

/**
 * In a table of settings, a column such as `key` or `name` says whether the `value` is a secret. An update by criteria
 * doesn't load that column. An unknown `key` or `field` is then taken to name a secret, and so is an unknown `name`,
 * but for a number, since products have a name and a value too.
 */
function namesOf({ metadata, before, after }: Write, redactor: Redactor): JsonObject {
  const naming = metadata.columns.filter(
    ({ propertyPath }) => !['value', 'holder', null].includes(findKeyRole(propertyPath)),
  );
  const assumed = naming.flatMap(({ propertyPath: column }) => {
    if (/^(?:setting_?|config_?|option_?)?(?:key|field)$/i.test(column)) return [[column, 'secret']];
    return /^(?:setting_?|config_?|option_?)?name$/i.test(column) ? [[column, 'tokens']] : [];
  });
  return {
    ...Object.fromEntries(assumed),
    ...valuesOf(before, naming, redactor),
    ...valuesOf(after, naming, redactor),
  };
}

/** `null` for an entity that isn't audited, or an update that changed nothing which is. */
export function changeOf(write: Write, redactor: Redactor): RowChange | null {
  const { metadata, operation, touched } = write;
  const plan = planFor(metadata);
  if (!plan) return null;
  const isChanged = (column: Column): boolean =>
    column.isUpdate && (touched?.includes(column) ?? true) && !isSameNumber(column, write);
  const columns = operation === 'UPDATE' ? plan.columns.filter(isChanged) : plan.columns;
  const before = { ...valuesOf(write.held, columns, redactor), ...valuesOf(write.before, columns, redactor) };
  const after = valuesOf(write.after, columns, redactor);
  if (operation === 'UPDATE' && write.after && Object.keys(after).length === 0) return null;

  const names = namesOf(write, redactor);
  const entityId = idOf(write, plan, redactor);
  const [from, to] = redactor.redactDiff(
    before,
    after,
    createRowLabelTest(metadata.tableName, [entityId, names], redactor),
  );
  const shown = (values: JsonObject, safe: JsonObject): JsonObject =>
    Object.fromEntries(
      Object.keys(values).map((name) => [name, plan.sensitive.has(name) ? MASK : (safe[name] ?? null)]),
    );
  return {
    entityName: metadata.tableName,
    entityId,
    operation,
    oldValues: write.before ? shown(before, from) : null,
    newValues: write.after ? shown(after, to) : null,
  };
}
