// Reads the ledger's entries. Nothing here is to be trusted until a key or a signed tree vouches for it.
import { type Hash, joinSubtrees, locateSubtrees, type Span } from '@annals/tlog';
import type { Fragment, Postgres, Transaction } from '../postgres/connection.ts';

export const ENTRIES_PER_PAGE = 5000;

/** An entry's text, with the HMAC that vouches for it until it is sealed. */
export interface AuthenticatedEntry {
  /** 32 hex digits. */
  id: string;
  text: string;
  mac: string;
}

export interface StoredEntry extends AuthenticatedEntry {
  turn: number;
  number: number | null;
  state: 'pending' | 'done' | 'abandoned' | 'decree' | 'refused';
  /** Hashes, run together. */
  subtrees: string | null;
}

export interface LedgerHead {
  /** The hash of the last decree. */
  tip: Hash | null;
  checkpoint: string | null;
  sweep: string | null;
  sweepMonth: number | null;
}

export const headColumns = (sql: Transaction): Fragment => sql`tip, checkpoint, sweep, sweep_month AS "sweepMonth"`;

export const NO_HEAD: LedgerHead = { tip: null, checkpoint: null, sweep: null, sweepMonth: null };

export function selectEntries(sql: Transaction, rest: Fragment): Promise<StoredEntry[]> {
  return sql<StoredEntry[]>`
    SELECT replace(id::text, '-', '') AS id, turn::float8, number::float8, state, text, encode(mac, 'hex') AS mac,
      encode(subtrees, 'hex') AS subtrees
    FROM annals.ledger_entries AS entry ${rest}`;
}

export interface SealBacklog {
  /** Entries that have a number, whether or not a checkpoint covers them yet. */
  numbered: number;
  /** How long the oldest entry has been ready to be sealed, or `null` if none is. */
  waitingSeconds: number | null;
}

export async function readSealBacklog(postgres: Postgres): Promise<LedgerHead & SealBacklog> {
  const [found] = await postgres.transaction(
    (sql) => sql<(LedgerHead & SealBacklog)[]>`
      SELECT ${headColumns(sql)}, (SELECT coalesce(max(number) + 1, 0)::float8 FROM annals.ledger_entries) AS numbered,
        (SELECT extract(epoch FROM now() - min(due_at))::float8 FROM annals.ledger_entries
         WHERE number IS NULL AND state <> 'refused' AND due_at <= now()) AS "waitingSeconds"
      FROM annals.ledger`,
  );
  return found ?? { ...NO_HEAD, numbered: 0, waitingSeconds: null };
}

/** The decrees after a turn, in order, with the head as it was then. */
export function readControlEntries(
  postgres: Postgres,
  afterTurn: number,
): Promise<{ head: LedgerHead; decrees: StoredEntry[] }> {
  return postgres.transaction(async (sql) => {
    await sql`SET TRANSACTION ISOLATION LEVEL REPEATABLE READ`;
    const [head = NO_HEAD] = await sql<LedgerHead[]>`SELECT ${headColumns(sql)} FROM annals.ledger`;
    const rest = sql`WHERE state = 'decree' AND entry.turn > ${afterTurn} ORDER BY entry.turn`;
    return { head, decrees: await selectEntries(sql, rest) };
  });
}

export async function readErasedList(postgres: Postgres, decree: string): Promise<Buffer> {
  const [found] = await postgres.transaction((sql) => sql`SELECT list FROM annals.ledger_entries WHERE id = ${decree}`);
  return found?.list ?? Buffer.alloc(0);
}

export function readEntriesByNumber(postgres: Postgres, [start, end]: Span): Promise<StoredEntry[]> {
  return postgres.transaction((sql) =>
    selectEntries(sql, sql`WHERE entry.number >= ${start} AND entry.number < ${end} ORDER BY entry.number`),
  );
}

export function readEntriesById(postgres: Postgres, ids: readonly string[]): Promise<StoredEntry[]> {
  return postgres.transaction((sql) =>
    selectEntries(sql, sql`WHERE entry.id = ANY (string_to_array(${ids.join()}, ',')::uuid[])`),
  );
}

/** Those that a tree of this size doesn't cover. */
export const isUnsealed = (sql: Transaction, size: number): Fragment =>
  sql`(entry.number IS NULL OR entry.number >= ${size} OR entry.number < 0)`;

export function readUnsealedEntries(postgres: Postgres, size: number, afterTurn: number): Promise<StoredEntry[]> {
  return postgres.transaction((sql) =>
    selectEntries(
      sql,
      sql`WHERE ${isUnsealed(sql, size)} AND entry.turn > ${afterTurn} ORDER BY entry.turn LIMIT ${ENTRIES_PER_PAGE}`,
    ),
  );
}

export async function readLastUnnumberedSequence(postgres: Postgres): Promise<number> {
  const [found] = await postgres.transaction(
    (sql) => sql`SELECT coalesce(max(turn), 0)::float8 AS turn FROM annals.ledger_entries WHERE number IS NULL`,
  );
  return found?.turn ?? 0;
}

/** The checkpoint, and the size that it must have to cover every entry up to a turn. `null` while one has no number. */
export async function readSealProgress(
  postgres: Postgres,
  turn: number,
): Promise<{ checkpoint: string | null; size: number | null }> {
  const [found] = await postgres.transaction(
    (sql) => sql<{ checkpoint: string | null; size: number | null }[]>`
      SELECT checkpoint, CASE WHEN NOT EXISTS (
          SELECT FROM annals.ledger_entries WHERE number IS NULL AND state <> 'refused' AND turn <= ${turn})
        THEN (SELECT coalesce(max(number) + 1, 0)::float8 FROM annals.ledger_entries) END AS size
      FROM annals.ledger`,
  );
  return found ?? { checkpoint: null, size: null };
}

/** Batches that were given up in the last day. What their writers sent may still be on its way to ClickHouse. */
export function readRecentlyAbandoned(postgres: Postgres, beforeTurn: number): Promise<StoredEntry[]> {
  return postgres.transaction((sql) =>
    selectEntries(
      sql,
      sql`WHERE state = 'abandoned' AND due_at > now() - interval '1 day' AND entry.turn < ${beforeTurn}`,
    ),
  );
}

/** For each span, the roots of the full subtrees that make it up. `null` if an entry that holds one is missing. */
export async function selectSubtrees(sql: Transaction, spans: readonly Span[]): Promise<Hash[][] | null> {
  const places = spans.map(locateSubtrees);
  const numbers = places.flat().map(({ entry }) => entry);
  const found = await sql<{ number: number; subtrees: string | null }[]>`
    SELECT number::float8, encode(subtrees, 'hex') AS subtrees FROM annals.ledger_entries AS entry
    WHERE entry.number = ANY (string_to_array(${numbers.join()}, ',')::bigint[])`;
  const stored = new Map(found.map(({ number, subtrees }) => [number, subtrees]));
  const roots = places.map((ofSpan) =>
    ofSpan.map(({ entry, level }) => stored.get(entry)?.slice(level * 64, (level + 1) * 64) ?? ''),
  );
  return roots.flat().every((root) => root.length === 64) ? roots : null;
}

export function readSubtrees(postgres: Postgres, spans: readonly Span[]): Promise<Hash[][] | null> {
  return postgres.transaction((sql) => selectSubtrees(sql, spans));
}

/** The hashes of a proof. */
export async function readPath(postgres: Postgres, spans: readonly Span[]): Promise<Hash[] | null> {
  return (await readSubtrees(postgres, spans))?.map(joinSubtrees) ?? null;
}

/** How many entries a tree of this size doesn't cover, and how many numbers are missing among those that have one. */
export async function countUnsealed(postgres: Postgres, size: number): Promise<{ entries: number; gaps: number }> {
  const [{ entries, gaps } = {}] = await postgres.transaction(
    (sql) => sql`
      SELECT count(*)::float8 AS entries, coalesce(max(number)::float8 + 1 - ${size} - count(number), 0) AS gaps
      FROM annals.ledger_entries WHERE (number IS NULL AND state <> 'refused') OR number >= ${size}`,
  );
  return { entries, gaps };
}
