import { firstRowId, rowId, toUuid } from './identity.ts';
import { canonical, type JsonText, quoted } from './json/canonical.ts';
import { parseJson } from './json/parse.ts';
import type { JsonObject } from './json/value.ts';
import type { AuditRecord, Facts } from './record.ts';

/** What a row takes beside its facts: id, fingerprint, receipt, and the length of each column. */
const ROW_OVERHEAD = 128;
const MARKER_BYTES = 80;

const sizeOf = (value: string | number | null): number => (typeof value === 'string' ? Buffer.byteLength(value) : 0);

/** What stands in for a payload that isn't kept, or is kept on the row with `wholeOn` for its id. */
export function truncationMarker(payload: JsonText, wholeOn?: string): JsonText {
  return canonical({ _truncated: true, bytes: sizeOf(payload), ...(wholeOn && { rowId: toUuid(wholeOn) }) });
}

interface Member {
  key: string;
  /** The key and its value, as `canonical` writes them. */
  text: string;
}

const byKey = (a: Member, b: Member): number => (a.key < b.key ? -1 : 1);

function membersOf(context: JsonText): Member[] {
  const object = parseJson(Buffer.from(context), 'context') as JsonObject;
  return Object.entries(object)
    .map(([key, value]) => ({ key, text: `${quoted(key)}:${canonical(value)}` }))
    .sort(byKey);
}

/** Lays an entity's context over the event's. That is parsed only once, since it may be wide and the entities many. */
function overlayOn(shared: JsonText | null): (own: JsonText | null) => JsonText | null {
  let sharedMembers: Member[] | undefined;
  return (own) => {
    if (shared === null || own === null) return own ?? shared;
    sharedMembers ??= membersOf(shared);
    const ownMembers = membersOf(own);
    const ownKeys = new Set(ownMembers.map(({ key }) => key));
    const members = sharedMembers.filter(({ key }) => !ownKeys.has(key)).concat(ownMembers);
    return `{${members
      .sort(byKey)
      .map(({ text }) => text)
      .join(',')}}`;
  };
}

/** The ids of a record's rows, as 32 hex digits: one per entity, or one if there is none. */
export function rowIdsOf(record: AuditRecord): string[] {
  return record.entities.length === 0 ? [rowId(record, null)] : record.entities.map(({ id }) => rowId(record, id));
}

/** Gives the facts of any of those rows. They are made one at a time, since together they can be large. */
export function factsOfRows(record: AuditRecord, occurredAt: number): (index: number) => Facts {
  const shared = record.facts.occurredAt === occurredAt ? (record.facts as Facts) : { ...record.facts, occurredAt };
  const laterPayload =
    record.payloadOnce && shared.payload !== null
      ? truncationMarker(shared.payload, firstRowId(record))
      : shared.payload;
  const overlay = overlayOn(shared.context);
  return (index) => {
    const entity = record.entities[index];
    if (!entity) return shared;
    return {
      ...shared,
      resourceId: entity.id,
      subject: entity.subject ?? shared.subject,
      changes: entity.changes ?? shared.changes,
      context: overlay(entity.context),
      payload: index === 0 ? shared.payload : laterPayload,
    };
  };
}

export const rowCountOf = ({ entities }: AuditRecord): number => Math.max(entities.length, 1);

/** The id and the facts of each of a record's rows. */
export function* fanOutRows(record: AuditRecord, occurredAt: number): Generator<{ id: string; facts: Facts }> {
  const factsAt = factsOfRows(record, occurredAt);
  for (let index = 0; index < rowCountOf(record); index++)
    yield { id: rowId(record, record.entities[index]?.id ?? null), facts: factsAt(index) };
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
