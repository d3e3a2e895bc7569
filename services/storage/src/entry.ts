import {
  type AuditRecord,
  computeRowId,
  countRecordRows,
  createFactsBuilder,
  type Facts,
  fanOutBytes,
  hashOfFacts,
  MIB,
  type Rejection,
  type RetentionKey,
} from '@annals/record';
import { encodeFacts, type Piece } from '@annals/store';
import type { Arrival, Hash } from '@annals/tlog';
import type { Sized } from './group-commit.ts';
import { cachedReceiptHash } from './receipt-hashes.ts';

/** A record with more takes less memory as it is. */
const PACKED_BYTES = 4 * MIB;

interface Hashes {
  id: string;
  factsHash: Hash;
}

interface Rows {
  hashesAt(index: number): Hashes;
  bytesAt(index: number): Piece;
}

/** A record on its way into ClickHouse. */
export interface Entry extends Sized {
  retentionKey: RetentionKey;
  occurredAt: number;
  receipt: Arrival;
  receiptHash: Hash;
  content: Rows;
  /** Set when it is admitted. */
  retentionMonths: number;
  /** Set if the record turns out not to be storable. */
  rejection: Rejection | null;
}

const hashesOf = (record: AuditRecord, index: number, facts: Facts): Hashes => ({
  id: computeRowId(record, record.entities[index]?.id ?? null),
  factsHash: hashOfFacts(facts),
});

/**
 * All of a record's rows as hashes and bytes, made at once. A batch of records would be some hundred thousand objects,
 * which the collector would copy again and again, and which would have left the processor's cache when they were written.
 */
class PackedRows implements Rows {
  readonly #rows: (Hashes & { bytes: Piece })[];

  constructor(record: AuditRecord, occurredAt: number) {
    const factsAt = createFactsBuilder(record, occurredAt);
    this.#rows = new Array(countRecordRows(record));
    for (let index = 0; index < this.#rows.length; index++) {
      const facts = factsAt(index);
      const { id, factsHash } = hashesOf(record, index, facts);
      this.#rows[index] = { id, factsHash, bytes: encodeFacts(facts) };
    }
  }

  hashesAt(index: number): Hashes {
    return this.#rows[index] as Hashes;
  }

  bytesAt(index: number): Piece {
    return this.#rows[index]?.bytes as Piece;
  }
}

/** A record's rows, each made when the writer comes to it, so that they take neither much memory nor one long turn. */
function looseRows(record: AuditRecord, occurredAt: number): Rows {
  const factsAt = createFactsBuilder(record, occurredAt);
  return {
    hashesAt: (index) => hashesOf(record, index, factsAt(index)),
    bytesAt: (index) => encodeFacts(factsAt(index)),
  };
}

export function entryOf(
  record: AuditRecord,
  occurredAt: number,
  receipt: Arrival,
  packs: boolean,
  retentionKey: RetentionKey,
): Entry {
  const bytes = fanOutBytes(record);
  return {
    retentionKey,
    occurredAt,
    receipt,
    receiptHash: cachedReceiptHash(receipt),
    content: packs && bytes <= PACKED_BYTES ? new PackedRows(record, occurredAt) : looseRows(record, occurredAt),
    rows: countRecordRows(record),
    bytes,
    retentionMonths: 0,
    rejection: null,
  };
}
