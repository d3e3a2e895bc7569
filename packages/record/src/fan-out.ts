// Turns a record into rows. A bulk event gets one row for each of its entities, and any other event gets a single row.
import { computeFirstRowId, computeRowId, toUuid } from './identity.ts';
import { type JsonText, quoteString, toCanonicalJson } from './json/canonical.ts';
import { parseJson } from './json/parse.ts';
import type { JsonObject } from './json/value.ts';
import type { AuditRecord, Facts } from './record.ts';

/** The bytes that a row needs besides its facts: its id, fingerprint, arrival data, and the length of each column. */
const ROW_OVERHEAD_BYTES = 128;
/** The approximate size of a truncation marker. */
const MARKER_BYTES = 80;

const countTextBytes = (value: string | number | null): number =>
  typeof value === 'string' ? Buffer.byteLength(value) : 0;

/**
 * Builds the JSON that replaces a payload which is too large to store on a row. If another row holds the full payload,
 * `fullPayloadRowId` is that row's id.
 */
export function buildTruncationMarker(payload: JsonText, fullPayloadRowId?: string): JsonText {
  return toCanonicalJson({
    _truncated: true,
    bytes: countTextBytes(payload),
    ...(fullPayloadRowId && { rowId: toUuid(fullPayloadRowId) }),
  });
}

interface SerialisedMember {
  key: string;
  /** The text `"key":value`, in canonical JSON. */
  text: string;
}

const compareKeys = (a: SerialisedMember, b: SerialisedMember): number => (a.key < b.key ? -1 : 1);

function splitMembers(context: JsonText): SerialisedMember[] {
  const object = parseJson(Buffer.from(context), 'context') as JsonObject;
  return Object.entries(object)
    .map(([key, value]) => ({ key, text: `${quoteString(key)}:${toCanonicalJson(value)}` }))
    .sort(compareKeys);
}

/**
 * Returns a function that merges an entity's context into the event's context. Where both have a key, the entity's
 * value wins. The event's context is parsed only once, because it may have many keys and there may be many entities.
 */
function createContextMerger(shared: JsonText | null): (entityContext: JsonText | null) => JsonText | null {
  let eventMembers: SerialisedMember[] | undefined;
  return (entityContext) => {
    if (shared === null || entityContext === null) return entityContext ?? shared;
    eventMembers ??= splitMembers(shared);
    const entityMembers = splitMembers(entityContext);
    const entityKeys = new Set(entityMembers.map(({ key }) => key));
    const members = eventMembers.filter(({ key }) => !entityKeys.has(key)).concat(entityMembers);
    return `{${members
      .sort(compareKeys)
      .map(({ text }) => text)
      .join(',')}}`;
  };
}

/** Computes the id of each of a record's rows, as 32 hex digits. A record with no entities has one row. */
export function computeRowIds(record: AuditRecord): string[] {
  return record.entities.length === 0
    ? [computeRowId(record, null)]
    : record.entities.map(({ id }) => computeRowId(record, id));
}

/**
 * Returns a function that builds the facts of the record's row at a given index. Rows are built one at a time, because
 * all of a record's rows together can be large.
 */
export function createFactsBuilder(record: AuditRecord, occurredAt: number): (index: number) => Facts {
  const shared = record.facts.occurredAt === occurredAt ? (record.facts as Facts) : { ...record.facts, occurredAt };
  const payloadOfLaterRows =
    record.payloadOnce && shared.payload !== null
      ? buildTruncationMarker(shared.payload, computeFirstRowId(record))
      : shared.payload;
  const mergeContext = createContextMerger(shared.context);
  return (index) => {
    const entity = record.entities[index];
    if (!entity) return shared;
    return {
      ...shared,
      resourceId: entity.id,
      subject: entity.subject ?? shared.subject,
      changes: entity.changes ?? shared.changes,
      context: mergeContext(entity.context),
      payload: index === 0 ? shared.payload : payloadOfLaterRows,
    };
  };
}

export const countRecordRows = ({ entities }: AuditRecord): number => Math.max(entities.length, 1);

/** Yields the id and the facts of each of a record's rows. */
export function* fanOutRows(record: AuditRecord, occurredAt: number): Generator<{ id: string; facts: Facts }> {
  const buildFacts = createFactsBuilder(record, occurredAt);
  for (let index = 0; index < countRecordRows(record); index++)
    yield { id: computeRowId(record, record.entities[index]?.id ?? null), facts: buildFacts(index) };
}

/** Estimates the total size of a record's rows in bytes, without building them. */
export function estimateFanOutBytes({ facts, entities, payloadOnce }: AuditRecord): number {
  let shared = ROW_OVERHEAD_BYTES;
  if (entities.length === 0) {
    // A single row is far below `LIMITS.fanOutBytes`, so counting characters in place of bytes is accurate enough.
    for (const name in facts) {
      const value = facts[name as keyof Facts];
      if (typeof value === 'string') shared += value.length;
    }
    return shared;
  }
  for (const value of Object.values(facts)) shared += countTextBytes(value);

  const sharedChangesBytes = countTextBytes(facts.changes);
  let total = shared * entities.length;
  if (payloadOnce) total -= (countTextBytes(facts.payload) - MARKER_BYTES) * (entities.length - 1);
  for (const entity of entities) {
    total += countTextBytes(entity.id) + countTextBytes(entity.subject) + countTextBytes(entity.context);
    if (entity.changes !== null) total += countTextBytes(entity.changes) - sharedChangesBytes;
  }
  return total;
}
