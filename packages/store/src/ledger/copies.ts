// Reads what is stored of rows, copy by copy, for the ledger to check.

import type { Facts, Format } from '@annals/record';
import type { Arrival, Period } from '@annals/tlog';
import { FREE_TEXT_BYTES } from '../clickhouse/migrations.ts';
import { Parameters } from '../clickhouse/parameters.ts';
import { periodClauses } from '../reads/filters.ts';
import { SELECTED, type Stored, versionOf } from '../reads/rows.ts';
import type { Among } from './leaves.ts';
import type { LedgerView } from './ledger-view.ts';

/** The most rows, or leaves, that are held in memory to be compared. */
export const MAX_CHUNK_ROWS = 40_000;
const MINUTE_MS = 60_000;

/** One delivery of one version of a row. A merge keeps only the first of a version's copies. */
export interface StoredCopy {
  id: string;
  fingerprint: string;
  facts: Facts;
  arrival: Arrival;
  /** Microseconds since 1970. */
  receivedAt: number;
  retentionMonths: number;
  /** Whether its shard, and the columns that merges and pages go by, follow from the others. */
  hasValidDerivedColumns: boolean;
  /** The answer to each question that was asked. */
  matches: boolean[];
}

export async function* streamCopies(
  view: LedgerView,
  among: Among,
  questions: readonly Among[] = [],
): AsyncGenerator<StoredCopy[]> {
  const bound = new Parameters();
  const query = `SELECT ${SELECTED}, [${questions.map((ask) => `toBool(${ask(view, bound)})`)}], format, retention_months,
      toUnixTimestamp64Micro(received_at),
      earliness = -toUnixTimestamp64Micro(received_at) AND free_text_bytes = ${FREE_TEXT_BYTES}
        AND ${view.clickhouse.layout.isOnItsShard('id')}
    FROM ${view.rows} WHERE ${among(view, bound)}`;
  for await (const found of view.stream<Stored>(query, bound)) {
    yield found.map((stored) => {
      const { id, fingerprint, facts, channel, address, geo, device } = versionOf(stored);
      const rest = stored.slice(-5) as unknown as [boolean[], Format, number, number, number | boolean];
      const [matches, format, retentionMonths, receivedAt, isRight] = rest;
      const arrival = { format, channel, address, geo, device };
      const hasValidDerivedColumns = Boolean(isRight);
      return { id, fingerprint, facts, arrival, receivedAt, retentionMonths, hasValidDerivedColumns, matches };
    });
  }
}

export const inPeriod =
  (period: Partial<Period>): Among =>
  (_, bound) =>
    ['true', ...periodClauses(period, bound)].join(' AND ');

export const both =
  (one: Among, other: Among): Among =>
  (view, bound) =>
    `(${one(view, bound)}) AND (${other(view, bound)})`;

export interface RowLocator {
  id: string;
  occurredAt: number;
}

/** Every copy of these rows, and perhaps of another under one of their ids. It takes 3,000 rows at most. */
export const matchRows =
  (rows: readonly RowLocator[]) =>
  (_: unknown, bound: Parameters): string => {
    const times = bound.bind('Array(Int64)', [...new Set(rows.map(({ occurredAt }) => occurredAt))]);
    return `id IN ${bound.ids(rows.map(({ id }) => id))}
      AND occurred_at IN (SELECT fromUnixTimestamp64Milli(arrayJoin(${times}), 'UTC'))`;
  };

/** Cuts about `size` rows into parts that fit in memory. Ids are hashes, so the parts come out even. */
export function splitIntoSlices(among: Among, size: number): Among[] {
  const slices = Math.ceil(size / MAX_CHUNK_ROWS);
  if (slices <= 1) return [among];
  return Array.from({ length: slices }, (_, slice) =>
    both(among, () => `reinterpretAsUInt32(id) % ${slices} = ${slice}`),
  );
}

export interface RowChunk {
  condition: Among;
  /** All rows of its period, of which it may be a slice. */
  wholePeriod: Among;
  /** About how many rows it has. */
  size: number;
}

/** Stretches that between them hold every row and leaf of a period, also those that arrive after this. */
export async function planChunks(view: LedgerView, period: Partial<Period>): Promise<RowChunk[]> {
  const bound = new Parameters();
  const minutesIn = (table: string): string =>
    `SELECT toInt64(floor(toUnixTimestamp64Milli(occurred_at) / ${MINUTE_MS})) AS minute, count() AS size
     FROM ${table} WHERE ${inPeriod(period)(view, bound)} GROUP BY minute`;
  const query = `SELECT minute, max(size) FROM (${minutesIn(view.rows)} UNION ALL ${minutesIn(view.leaves)})
    GROUP BY minute ORDER BY minute`;
  const stretches: RowChunk[] = [];
  let [from, size] = [period.from, 0];
  function cut(to: number | undefined): void {
    const around = inPeriod({ from, to });
    const slices = splitIntoSlices(around, size);
    for (const among of slices) stretches.push({ condition: among, wholePeriod: around, size: size / slices.length });
    [from, size] = [to, 0];
  }
  for await (const minutes of view.stream<[number, number]>(query, bound)) {
    for (const [minute, more] of minutes) {
      if (size > 0 && size + more > MAX_CHUNK_ROWS) cut(minute * MINUTE_MS);
      size += more;
    }
  }
  cut(period.to);
  return stretches;
}

/** The ids of the rows and leaves that were received in this period. */
export async function readIdsReceivedIn(view: LedgerView, { from, to }: Period): Promise<string[]> {
  const bound = new Parameters();
  const idsIn = (table: string): string =>
    `SELECT lower(hex(id)) FROM ${table} WHERE received_at >= ${bound.time(from)} AND received_at < ${bound.time(to)}`;
  return (await view.select<[string]>(`${idsIn(view.rows)} UNION DISTINCT ${idsIn(view.leaves)}`, bound)).flat();
}
