import { randomUUID } from 'node:crypto';
import { toColumnName } from '@annals/filter';
import { type Device, FACT_KINDS, FACT_NAMES, type Facts, type Geo } from '@annals/record';
import { unlessAborted } from '@annals/runtime';
import type { Arrival, Leaf } from '@annals/tlog';
import { insertLeaves } from '../ledger/leaves.ts';
import { DEVICE_COLUMNS, GEO_COLUMNS } from './columns.ts';
import type { ClickHouse } from './connection.ts';
import { RowsTimedOut } from './faults.ts';
import { type Piece, RowBinary } from './row-binary.ts';
import { type Heading, MICROSECONDS, MILLISECONDS, wholeRowInserter } from './table.ts';

/** One delivery of one version of a row. */
export interface NewRow {
  leaf: Leaf;
  /** From `encodeFacts`. */
  facts: Piece;
  receipt: Arrival;
}

type TextFact = Exclude<keyof Facts, 'occurredAt' | 'statusCode' | 'entityCount'>;

const LABEL = 'LowCardinality(String)';
const LABELS: TextFact[] = ['eventType', 'action', 'actorType', 'source', 'producer', 'method', 'resource'];
const TEXTS = FACT_NAMES.filter((fact): fact is TextFact => ['text', 'json'].includes(FACT_KINDS[fact]));
const GEO = Object.keys(GEO_COLUMNS) as (keyof Geo)[];
const DEVICE = Object.keys(DEVICE_COLUMNS) as (keyof Device)[];
const OF_RECEIPT = ['format', 'channel', 'address', ...Object.values(GEO_COLUMNS), ...Object.values(DEVICE_COLUMNS)];

/** In the order in which `encodeFacts`, and then `insertRows`, write them. */
const HEADINGS: Heading[] = [
  ...TEXTS.map((fact) => ({ name: toColumnName(fact), type: LABELS.includes(fact) ? LABEL : 'String' })),
  { name: 'occurred_at', type: MILLISECONDS },
  { name: 'status_code', type: 'UInt16' },
  { name: 'entity_count', type: 'UInt32' },

  ...OF_RECEIPT.map((name) => ({ name, type: LABEL })),
  { name: 'id', type: 'FixedString(16)' },
  { name: 'fingerprint', type: 'FixedString(16)' },
  { name: 'received_at', type: MICROSECONDS },
  { name: 'retention_months', type: 'UInt16' },
];

const rows = new RowBinary();

export function encodeFacts(facts: Facts): Piece {
  // What a row that failed left behind must not become a part of this one.
  rows.take();
  for (const fact of TEXTS) rows.string(facts[fact]);
  rows.int64(facts.occurredAt);
  rows.uint16(facts.statusCode ?? 0);
  rows.uint32(facts.entityCount);
  return rows.take();
}

export const insertRows = wholeRowInserter<NewRow>('audit_events', HEADINGS, (out, { facts, receipt, leaf }) => {
  out.piece(facts);
  out.string(receipt.format);
  out.string(receipt.channel);
  out.string(receipt.address);
  for (const field of GEO) out.string(receipt.geo?.[field]);
  for (const field of DEVICE) out.string(receipt.device?.[field]);
  out.hex(leaf.id, 16);
  out.hex(leaf.factsHash, 16);
  out.int64(leaf.receivedAt);
  out.uint16(leaf.retentionMonths);
});

/** As `insertRows`, but it fails with `RowsTimedOut` once ClickHouse has neither read nor answered for this long. */
export async function insertRowsWithin(
  clickhouse: ClickHouse,
  newRows: Iterable<NewRow>,
  silenceMs: number,
): Promise<void> {
  const server = await clickhouse.entry();
  const queryId = randomUUID();
  const silent = new AbortController();
  const { signal } = silent;
  const timer = setTimeout(() => silent.abort(new RowsTimedOut(silenceMs)), silenceMs);
  function* watched(chunks: Iterable<Uint8Array>): Generator<Uint8Array> {
    for (const chunk of chunks) {
      timer.refresh();
      yield chunk;
    }
  }
  const insert = (statement: string, chunks: Iterable<Uint8Array>): Promise<void> =>
    server.insert(statement, watched(chunks), { isLong: true, queryId, signal });
  try {
    await unlessAborted(signal, insertRows({ database: clickhouse.database, insert }, newRows));
  } finally {
    clearTimeout(timer);
    // ClickHouse would go on with it. It can't stop within a function, so the rows may land all the same.
    if (signal.aborted) {
      clickhouse
        .onEachNode((node) => node.run('KILL QUERY WHERE query_id = {queryId:String} ASYNC', { queryId }))
        .catch(() => {});
    }
  }
}

/** The shard, counted from 0, that a row with each of these ids goes to. */
export async function shardsOf(clickhouse: ClickHouse, ids: readonly string[]): Promise<number[]> {
  const { cluster } = clickhouse.layout;
  if (!cluster) return ids.map(() => 0);
  const [answer] = await clickhouse.select<{ shards: number[] }>(
    `SELECT arrayMap(id -> cityHash64(unhex(id)) % max(shard_num), {ids:Array(String)}) AS shards
     FROM system.clusters WHERE cluster = {name:String}`,
    { ids, name: cluster.name },
  );
  return answer?.shards ?? [];
}

/** Inserts of nothing, which fail where a table is missing, altered or read-only. They reach no shard, and so a read does. */
export async function checkWritable(clickhouse: ClickHouse): Promise<void> {
  await clickhouse.answers(insertRows(clickhouse, []).then(() => insertLeaves(clickhouse, [])));
  if (clickhouse.layout.cluster) await clickhouse.checkReadable();
}
