import type { Hash, Leaf } from '@annals/tlog';
import { Parameters } from '../clickhouse/parameters.ts';
import { hexColumn, inserter, MICROSECONDS, MILLISECONDS } from '../clickhouse/table.ts';
import type { LedgerView } from './ledger-view.ts';

/** Where a leaf is in the log. */
export interface LeafPosition {
  batch: string;
  position: number;
}

export type PositionedLeaf = Leaf & LeafPosition;

export interface Tombstone extends LeafPosition {
  hash: Hash;
  removal: string;
}

/** Positions `from` up to, but not including, `to`, in these batches. */
export interface PositionRange {
  batches: readonly string[];
  from?: number;
  to?: number;
}

/** Makes a condition that holds for a row and its leaves alike. */
export type Among = (view: LedgerView, bound: Parameters) => string;

export const insertLeaves = inserter<PositionedLeaf>('leaves', [
  hexColumn('batch', 16, ({ batch }) => batch),
  { name: 'position', type: 'UInt32', write: (out, { position }) => out.uint32(position) },
  hexColumn('salt', 16, ({ salt }) => salt),
  hexColumn('id', 16, ({ id }) => id),
  { name: 'occurred_at', type: MILLISECONDS, write: (out, { occurredAt }) => out.int64(occurredAt) },
  hexColumn('facts_hash', 32, ({ factsHash }) => factsHash),
  { name: 'retention_months', type: 'UInt16', write: (out, { retentionMonths }) => out.uint16(retentionMonths) },
  { name: 'received_at', type: MICROSECONDS, write: (out, { receivedAt }) => out.int64(receivedAt) },
  hexColumn('receipt_hash', 32, ({ receiptHash }) => receiptHash),
]);

export const insertTombstones = inserter<Tombstone & { step: number }>('stubs', [
  hexColumn('batch', 16, ({ batch }) => batch),
  { name: 'position', type: 'UInt32', write: (out, { position }) => out.uint32(position) },
  hexColumn('hash', 32, ({ hash }) => hash),
  hexColumn('removal', 16, ({ removal }) => removal),
  { name: 'step', type: 'UInt32', write: (out, { step }) => out.uint32(step) },
]);

export const atPositions =
  ({ batches, from = 0, to = 2 ** 32 }: PositionRange): Among =>
  (_, bound) =>
    `batch IN ${bound.ids(batches)} AND position >= ${bound.bind('UInt64', from)} AND position < ${bound.bind('UInt64', to)}`;

/** The leaves of these very deliveries. */
export const matchDeliveries =
  (deliveries: readonly Pick<Leaf, 'id' | 'receivedAt'>[]): Among =>
  (_, bound) => {
    const times = bound.bind(
      'Array(Int64)',
      deliveries.map(({ receivedAt }) => receivedAt),
    );
    return `received_at IN (SELECT fromUnixTimestamp64Micro(arrayJoin(${times}), 'UTC'))
      AND id IN ${bound.ids(deliveries.map(({ id }) => id))}`;
  };

export async function readLeaves(view: LedgerView, among: Among): Promise<PositionedLeaf[]> {
  type Found = [string, number, string, string, number, string, number, number, string];
  const bound = new Parameters();
  const query = `SELECT lower(hex(batch)), position, lower(hex(salt)), lower(hex(id)), toUnixTimestamp64Milli(occurred_at),
      lower(hex(facts_hash)), retention_months, toUnixTimestamp64Micro(received_at), lower(hex(receipt_hash))
    FROM ${view.leaves} WHERE ${among(view, bound)}`;
  const leaves: PositionedLeaf[] = [];
  for await (const found of view.stream<Found>(query, bound)) {
    for (const [batch, position, salt, id, occurredAt, factsHash, retentionMonths, receivedAt, receiptHash] of found)
      leaves.push({ batch, position, salt, id, occurredAt, factsHash, retentionMonths, receivedAt, receiptHash });
  }
  return leaves;
}

export async function readTombstones(view: LedgerView, among: Among): Promise<Tombstone[]> {
  const bound = new Parameters();
  const found = await view.select<[string, number, string, string]>(
    `SELECT lower(hex(batch)), position, lower(hex(hash)), lower(hex(removal)) FROM ${view.tombstones} WHERE ${among(view, bound)}`,
    bound,
  );
  return found.map(([batch, position, hash, removal]) => ({ batch, position, hash, removal }));
}

/** For `stubsAmong`: those whose leaves are still there. */
export const atPositionsOfLeaves =
  (among: Among): Among =>
  (view, bound) =>
    `(batch, position) IN (SELECT batch, position FROM ${view.leaves} WHERE ${among(view, bound)})`;

/** A removal's stubs, in the order of its digest. One may come more than once. */
export async function* streamRemovalTombstones(view: LedgerView, removal: string): AsyncGenerator<Tombstone[]> {
  const bound = new Parameters();
  const query = `SELECT lower(hex(batch)), position, lower(hex(hash)) FROM ${view.tombstones} WHERE removal = ${bound.id(removal)}
    ORDER BY step, batch, position`;
  for await (const found of view.stream<[string, number, string]>(query, bound))
    yield found.map(([batch, position, hash]) => ({ batch, position, hash, removal }));
}

/** The ids of all batches that have leaves, some at a time. */
export async function* streamBatchIds(view: LedgerView): AsyncGenerator<string[]> {
  const query = `SELECT lower(hex(batch)) FROM ${view.leaves} GROUP BY batch`;
  for await (const found of view.stream<[string]>(query, new Parameters())) yield found.map(([batch]) => batch);
}

/** Whether each of these leaves has a row of its version, received no later than it was. */
export async function areAllRowsStored(view: LedgerView, among: Among): Promise<boolean> {
  const bound = new Parameters();
  const leaves = `FROM ${view.leaves} WHERE ${among(view, bound)}`;
  const [[absent] = [0]] = await view.select<[number]>(
    `SELECT count() FROM (
       SELECT 1 FROM (
         SELECT id, toFixedString(substring(facts_hash, 1, 16), 16) AS fingerprint, received_at, true AS is_leaf ${leaves}
         UNION ALL SELECT id, fingerprint, received_at, false FROM ${view.rows} WHERE id IN (SELECT id ${leaves})
       ) GROUP BY id, fingerprint HAVING argMin(is_leaf, (received_at, is_leaf)))`,
    bound,
  );
  return absent === 0;
}
