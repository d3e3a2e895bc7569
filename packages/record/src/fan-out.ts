import { fingerprint, firstRowId, rowId, toUuid } from './identity.ts';
import { canonical, type JsonText } from './json/canonical.ts';
import { parseJson } from './json/parse.ts';
import type { JsonObject } from './json/value.ts';
import type { AuditRecord, Facts, Row } from './record.ts';

/** What a row takes beside its facts: id, fingerprint, receipt, and the length of each column. */
const ROW_OVERHEAD = 128;
const MARKER_BYTES = 80;

const sizeOf = (value: string | number | null): number => (typeof value === 'string' ? Buffer.byteLength(value) : 0);

/** What stands in for a payload that isn't kept, or is kept on the row with `wholeOn` for its id. */
export function truncationMarker(payload: JsonText, wholeOn?: string): JsonText {
  return canonical({ _truncated: true, bytes: sizeOf(payload), ...(wholeOn && { rowId: toUuid(wholeOn) }) });
}

function overlay(shared: JsonText | null, own: JsonText | null): JsonText | null {
  if (shared === null || own === null) return own ?? shared;
  const parse = (text: JsonText): JsonObject => parseJson(Buffer.from(text), 'context') as JsonObject;
  return canonical({ ...parse(shared), ...parse(own) });
}

/** One row per entity, or one row if there is none. They are made one at a time, since together they can be large. */
export function* fanOut(record: AuditRecord, occurredAt: number): Generator<Row> {
  const shared = record.facts.occurredAt === occurredAt ? (record.facts as Facts) : { ...record.facts, occurredAt };
  if (record.entities.length === 0) {
    yield { id: rowId(record, null), fingerprint: fingerprint(shared), facts: shared };
    return;
  }
  const laterPayload =
    record.payloadOnce && shared.payload !== null
      ? truncationMarker(shared.payload, firstRowId(record))
      : shared.payload;
  for (const [index, entity] of record.entities.entries()) {
    const facts: Facts = {
      ...shared,
      resourceId: entity.id,
      subject: entity.subject ?? shared.subject,
      changes: entity.changes ?? shared.changes,
      context: overlay(shared.context, entity.context),
      payload: index === 0 ? shared.payload : laterPayload,
    };
    yield { id: rowId(record, entity.id), fingerprint: fingerprint(facts), facts };
  }
}

/** About how many bytes the record's rows take, worked out without making them. */
export function fanOutBytes({ facts, entities, payloadOnce }: AuditRecord): number {
  let shared = ROW_OVERHEAD;
  if (entities.length === 0) {
    // One row is nowhere near the limit, so its characters may stand in for its bytes.
    for (const name in facts) {
      const value = facts[name as keyof Facts];
      if (typeof value === 'string') shared += value.length;
    }
    return shared;
  }
  for (const value of Object.values(facts)) shared += sizeOf(value);

  const changes = sizeOf(facts.changes);
  let total = shared * entities.length;
  if (payloadOnce) total -= (sizeOf(facts.payload) - MARKER_BYTES) * (entities.length - 1);
  for (const entity of entities) {
    total += sizeOf(entity.id) + sizeOf(entity.subject) + sizeOf(entity.context);
    if (entity.changes !== null) total += sizeOf(entity.changes) - changes;
  }
  return total;
}
