// A record as hashes and bytes. A batch of records would be some hundred thousand objects, which the collector would copy
// again and again, and which would have left the processor's cache by the time that they were written.
import { type Hash, hashOfReceipt, type Receipt } from '@annals/ledger';
import {
  type AuditRecord,
  type Format,
  factsOfRows,
  fanOutBytes,
  hashOfFacts,
  MIB,
  type Rejection,
  rowCountOf,
  rowId,
} from '@annals/record';
import { encodeRow, type Piece } from '@annals/store';
import type { Sized } from './group-commit.ts';

/** The rows of a larger record aren't kept, but made again each time that they are needed. */
const KEPT_BYTES = 4 * MIB;

export interface PackedRow {
  id: string;
  factsHash: Hash;
  encoded: Piece;
}

/** A record on its way into ClickHouse. */
export interface Entry extends Sized {
  format: Format;
  tenantId: string | null;
  eventType: string;
  occurredAt: number;
  receiptHash: Hash;
  packed: { at(index: number): PackedRow };
  /** Set when it is admitted. */
  retentionMonths: number;
  /** Set if the record turns out not to be storable. */
  rejection: Rejection | null;
}

export function entryOf(record: AuditRecord, occurredAt: number, receipt: Receipt): Entry {
  const [rows, bytes, factsAt] = [rowCountOf(record), fanOutBytes(record), factsOfRows(record, occurredAt)];
  function at(index: number): PackedRow {
    const facts = factsAt(index);
    const id = rowId(record, record.entities[index]?.id ?? null);
    return { id, factsHash: hashOfFacts(facts), encoded: encodeRow(facts, receipt) };
  }
  const kept = bytes <= KEPT_BYTES ? new Array<PackedRow>(rows) : null;
  for (let index = 0; kept && index < rows; index++) kept[index] = at(index);
  return {
    format: record.format,
    tenantId: record.facts.tenantId,
    eventType: record.facts.eventType,
    occurredAt,
    receiptHash: hashOfReceipt(receipt),
    packed: (kept as Entry['packed'] | null) ?? { at },
    rows,
    bytes,
    retentionMonths: 0,
    rejection: null,
  };
}
