import { createRowLabelTest } from '@annals/formats';
import {
  asText,
  findKeyRole,
  type Json,
  type JsonObject,
  LIMITS,
  type Redactor,
  Rejected,
  toCanonicalJson,
  truncateText,
  withBudget,
} from '@annals/record';
import type { EntityMetadata, ObjectLiteral } from 'typeorm';
import { type SizeLimit, toJson } from '../to-json.ts';
import { type AuditPlan, type EntityColumn, findAuditPlan } from './auditable.ts';

/** The id to record when TypeORM doesn't know which rows a statement changed. */
const UNKNOWN_ROWS = '*';
const MASK = '***';
const EXACT_TYPES = ['numeric', 'decimal', 'bigint', 'int8'];
/** With this limit, a value's old and new versions together fit in the megabyte that Kafka accepts by default. */
const VALUE_LIMIT: SizeLimit = { bytes: 256 * 1024, errorMessage: 'It is longer than 256 KiB' };
const COMPUTED_IN_SQL = '(computed in SQL)';

export interface RowChange {
  entityName: string;
  entityId: string;
  operation: 'INSERT' | 'UPDATE' | 'DELETE';
  oldValues: JsonObject | null;
  newValues: JsonObject | null;
}

/** Describes one insert, update or removal, as far as TypeORM knows it. */
export interface EntityWrite {
  metadata: EntityMetadata;
  operation: RowChange['operation'];
  /** The object that has the primary key, if there is one. */
  keySource: ObjectLiteral | undefined;
  before?: ObjectLiteral | undefined;
  /**
   * The caller's copy of the entity. It supplies what `before` lacks, because TypeORM loads no relations for a removal.
   */
  callerCopy?: ObjectLiteral | undefined;
  after?: ObjectLiteral | undefined;
  /** The columns that an update set. If this is absent, every column that has a value counts as set. */
  touched?: readonly EntityColumn[];
}

/** Returns the value as the database stores it, so that a value which a transformer encrypts stays encrypted. */
function readStoredValue(entity: ObjectLiteral, column: EntityColumn): unknown {
  const value: unknown = column.getEntityValue(entity);
  if (typeof value === 'function') return COMPUTED_IN_SQL;
  return value === undefined ? value : column.getEntityValue(entity, true);
}

/**
 * Converts a value to JSON, or to an `_omitted` marker if Annals would refuse it. A refused message would fail the
 * application's write.
 */
function toSafeJson(value: unknown, redactor: Redactor): Json {
  try {
    // The value is tested at the depth that it will have in its message.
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

function readValues(
  entity: ObjectLiteral | undefined,
  columns: readonly EntityColumn[],
  redactor: Redactor,
): JsonObject {
  const pairs = columns.map((column) => [column.propertyPath, entity && readStoredValue(entity, column)] as const);
  return Object.fromEntries(
    pairs.flatMap(([name, value]) => (value === undefined ? [] : [[name, toSafeJson(value, redactor)]])),
  );
}

/** A key of several columns becomes their JSON. A secret key, as in a table of sessions, is masked. */
function buildEntityId(
  { metadata: { primaryColumns }, keySource }: EntityWrite,
  { sensitive }: AuditPlan,
  redactor: Redactor,
): string {
  const key: JsonObject = {};
  for (const column of primaryColumns) {
    const name = column.propertyPath;
    const value = keySource && readStoredValue(keySource, column);
    if (value === undefined || value === COMPUTED_IN_SQL) return UNKNOWN_ROWS;
    const part = value instanceof Uint8Array ? Buffer.from(value).toString('hex') : toJson(value);
    key[name] = sensitive.has(name) || redactor.isSecret(name, part) ? MASK : redactor.redactValue(part);
  }
  const [first, ...others] = Object.values(key);
  return truncateText((others.length === 0 && asText(first)) || toCanonicalJson(key), LIMITS.nameCharacters);
}

/** Postgres returns a numeric that was saved as `40` as `'40.00'`, and TypeORM takes that for a change. */
function isSameNumber(column: EntityColumn, { before, after }: EntityWrite): boolean {
  if (!before || !after || !EXACT_TYPES.includes(`${column.type}`)) return false;
  const [was, is] = [before, after].map((entity) =>
    asText(readStoredValue(entity, column))?.replace(/(\.\d*[1-9])0+$|\.0+$/, '$1'),
  );
  return was !== undefined && was === is;
}

/**
 * Reads the columns that may label the row's value as a secret, as `key` or `name` does in a table of settings.
 *
 * An update by criteria doesn't load those columns, so we assume a label. An unknown `key` or `field` counts as
 * `secret`, which redacts the value. An unknown `name` counts as `tokens`, which redacts the value unless it is a
 * number, because a product has a name and a value too.
 */
function readLabels({ metadata, before, after }: EntityWrite, redactor: Redactor): JsonObject {
  const labelColumns = metadata.columns.filter(
    ({ propertyPath }) => !['value', 'holder', null].includes(findKeyRole(propertyPath)),
  );
  const assumed = labelColumns.flatMap(({ propertyPath: column }) => {
    if (/^(?:setting_?|config_?|option_?)?(?:key|field)$/i.test(column)) return [[column, 'secret']];
    return /^(?:setting_?|config_?|option_?)?name$/i.test(column) ? [[column, 'tokens']] : [];
  });
  return {
    ...Object.fromEntries(assumed),
    ...readValues(before, labelColumns, redactor),
    ...readValues(after, labelColumns, redactor),
  };
}

/** Returns `null` if the entity isn't audited, or if an update changed no audited column. */
export function buildRowChange(write: EntityWrite, redactor: Redactor): RowChange | null {
  const { metadata, operation, touched } = write;
  const plan = findAuditPlan(metadata);
  if (!plan) return null;
  const isChanged = (column: EntityColumn): boolean =>
    column.isUpdate && (touched?.includes(column) ?? true) && !isSameNumber(column, write);
  const columns = operation === 'UPDATE' ? plan.columns.filter(isChanged) : plan.columns;
  const before = { ...readValues(write.callerCopy, columns, redactor), ...readValues(write.before, columns, redactor) };
  const after = readValues(write.after, columns, redactor);
  if (operation === 'UPDATE' && write.after && Object.keys(after).length === 0) return null;

  const labels = readLabels(write, redactor);
  const entityId = buildEntityId(write, plan, redactor);
  const [from, to] = redactor.redactDiff(
    before,
    after,
    createRowLabelTest(metadata.tableName, [entityId, labels], redactor),
  );
  const mask = (values: JsonObject, redacted: JsonObject): JsonObject =>
    Object.fromEntries(
      Object.keys(values).map((name) => [name, plan.sensitive.has(name) ? MASK : (redacted[name] ?? null)]),
    );
  return {
    entityName: metadata.tableName,
    entityId,
    operation,
    oldValues: write.before ? mask(before, from) : null,
    newValues: write.after ? mask(after, to) : null,
  };
}
