// Reading dead letters, and closing them.
import type { OwnEvent } from '@annals/own-events';
import { type Channel, type Format, MIB, type Rejection, type RejectionReason } from '@annals/record';
import type { Fragment, Postgres, Transaction } from './connection.ts';
import { addOwnEvents } from './own-events.ts';
import { jsonOf } from './text.ts';

export const LETTER_STATUSES = ['open', 'replayed', 'discarded', 'erased'] as const;

export type LetterStatus = (typeof LETTER_STATUSES)[number];

/** All of a dead letter but its bytes. */
export interface LetterSummary {
  id: string;
  channel: Channel;
  address: string;
  position: string;
  format: Format;
  reason: RejectionReason;
  message: string;
  attempts: number;
  failedAt: Date;
  status: LetterStatus;
  closedAt: Date | null;
}

/** The columns that hold a dead letter's message: its body, and its headers, subject and broker's time. */
export interface LetterContent {
  raw: Buffer;
  envelope: string;
}

export interface StoredLetter extends LetterSummary, LetterContent {
  isEncrypted: boolean;
  rules: string;
}

export type LetterFilters = Partial<Record<'id' | 'status' | 'channel' | 'address' | 'reason', string[] | undefined>> &
  Partial<Record<'from' | 'to', number | undefined>>;

export interface LetterPage {
  filters: LetterFilters;
  order: 'asc' | 'desc';
  limit: number;
  after?: { failedAt: number; id: string } | undefined;
}

/** The bytes that one read of open letters may hold, but for the letter that crosses the line. */
const PAGE_BYTES = 8 * MIB;

const timeAt = (sql: Transaction, ms: number): Fragment => sql`to_timestamp(${ms}::float8 / 1000)`;
const anyOf = (sql: Transaction, values: readonly string[]): Fragment =>
  sql`ARRAY(SELECT json_array_elements_text(${jsonOf(values)}::text::json))`;

function pageOf(sql: Transaction, { filters, order, limit, after }: LetterPage): Fragment {
  const { from, to, id, ...texts } = filters;
  const direction = order === 'asc' ? sql`ASC` : sql`DESC`;
  const conditions = [
    sql`true`,
    ...Object.entries(texts).map(([name, values]) => values && sql`AND ${sql(name)} = ANY (${anyOf(sql, values)})`),
    id && sql`AND id = ANY (${anyOf(sql, id)}::uuid[])`,
    from !== undefined && sql`AND failed_at >= ${timeAt(sql, from)}`,
    to !== undefined && sql`AND failed_at < ${timeAt(sql, to)}`,
    after &&
      sql`AND (failed_at, id) ${order === 'asc' ? sql`>` : sql`<`} (${timeAt(sql, after.failedAt)}, ${after.id}::uuid)`,
  ];
  return sql`
    SELECT id, channel, address, position, format, reason, message, attempts, failed_at AS "failedAt", status,
      closed_at AS "closedAt"
    FROM annals.dead_letters WHERE ${conditions.filter((condition) => !!condition)}
    ORDER BY failed_at ${direction}, id ${direction} LIMIT ${limit}`;
}

export function listDeadLetters(postgres: Postgres, page: LetterPage): Promise<LetterSummary[]> {
  return postgres.transaction((sql) => sql<LetterSummary[]>`${pageOf(sql, page)}`);
}

/** The oldest open letters that match, with their content as stored. There may be more even if the page isn't full. */
export async function readOpenLetters(postgres: Postgres, page: Omit<LetterPage, 'order'>): Promise<StoredLetter[]> {
  const open: LetterPage = { ...page, order: 'asc', filters: { ...page.filters, status: ['open'] } };
  const letters = await postgres.transaction(
    (sql) => sql<(StoredLetter & { bytes_before: string })[]>`
      SELECT * FROM (
        SELECT page.*, rules, raw, envelope, is_encrypted AS "isEncrypted",
          sum(length(raw)) OVER (ORDER BY "failedAt", id) - length(raw) AS bytes_before
        FROM (${pageOf(sql, open)}) AS page JOIN annals.dead_letters USING (id)) AS sized
      WHERE bytes_before < ${PAGE_BYTES} ORDER BY "failedAt", id`,
  );
  return letters.map(({ bytes_before: _, ...letter }) => letter);
}

/** Some of the letters whose content is not encrypted. */
export function readPlainLetters(postgres: Postgres): Promise<(LetterContent & { id: string })[]> {
  return postgres.transaction(
    (sql) => sql<(LetterContent & { id: string })[]>`
      SELECT id, raw, envelope FROM (
        SELECT id, raw, envelope, sum(length(raw)) OVER (ORDER BY id) - length(raw) AS bytes_before
        FROM annals.dead_letters WHERE raw IS NOT NULL AND NOT is_encrypted ORDER BY id LIMIT 200) AS sized
      WHERE bytes_before < ${PAGE_BYTES} ORDER BY id`,
  );
}

/** It changes nothing if the letter has been closed, or another process has encrypted it, since it was read. */
export async function replacePlainLetter(sql: Transaction, id: string, encrypted: LetterContent): Promise<void> {
  await sql`
    UPDATE annals.dead_letters
    SET raw = decode(${encrypted.raw.toString('base64')}, 'base64'), envelope = ${encrypted.envelope}, is_encrypted = true
    WHERE id = ${id} AND raw IS NOT NULL AND NOT is_encrypted`;
}

/** Closes those that are still open and deletes their bytes, in one transaction with the events that record it. */
export function closeDeadLetters(
  postgres: Postgres,
  ids: readonly string[],
  status: 'replayed' | 'discarded',
  eventsOf: (closed: ReadonlySet<string>) => OwnEvent[],
): Promise<number> {
  return postgres.transaction(async (sql) => {
    const closed = await sql<{ id: string }[]>`
      UPDATE annals.dead_letters SET status = ${status}, closed_at = now(), raw = NULL, envelope = NULL
      WHERE id IN (
        SELECT id FROM annals.dead_letters WHERE id = ANY (${anyOf(sql, ids)}::uuid[]) AND status = 'open' ORDER BY id FOR UPDATE)
      RETURNING id`;
    await addOwnEvents(sql, eventsOf(new Set(closed.map(({ id }) => id))));
    return closed.length;
  });
}

/** Counts an attempt for each. A `rejection` becomes the letter's, since a fix may have laid another fault bare. */
export function noteFailedReplays(
  postgres: Postgres,
  failures: readonly { id: string; rejection: Rejection | null }[],
  event: OwnEvent,
): Promise<void> {
  const rows = failures.map(({ id, rejection }) => ({ id, ...rejection }));
  return postgres.transaction(async (sql) => {
    await sql`
      UPDATE annals.dead_letters AS known SET attempts = attempts + 1,
        reason = coalesce(failure.reason, known.reason), message = coalesce(failure.message, known.message)
      FROM json_to_recordset(${jsonOf(rows)}::text::json) AS failure(id uuid, reason text, message text)
      WHERE known.id = failure.id AND status = 'open'`;
    await addOwnEvents(sql, [event]);
  });
}

/** Leaves only what tells a redelivery that the letter is known. */
export async function eraseDeadLetters(sql: Transaction, ids: readonly string[]): Promise<void> {
  await sql`
    UPDATE annals.dead_letters SET status = CASE WHEN status = 'open' THEN 'erased' ELSE status END,
      closed_at = coalesce(closed_at, now()), raw = NULL, envelope = NULL, address = '', position = '', message = ''
    WHERE id = ANY (${anyOf(sql, ids)}::uuid[])`;
}

export async function countErasedLetters(postgres: Postgres, among: readonly string[]): Promise<number> {
  const [found] = await postgres.transaction(
    (sql) => sql`
      SELECT count(*)::integer FROM annals.dead_letters WHERE status = 'erased' AND id = ANY (${anyOf(sql, among)}::uuid[])`,
  );
  return found?.count ?? 0;
}

export interface ReasonCount {
  reason: RejectionReason;
  count: number;
  firstFailedAt: Date;
  lastFailedAt: Date;
}

/** For each reason that an open letter has, the commonest first. */
export function countOpenLetters(postgres: Postgres): Promise<ReasonCount[]> {
  return postgres.transaction(
    (sql) => sql<ReasonCount[]>`
      SELECT reason, count(*)::integer, min(failed_at) AS "firstFailedAt", max(failed_at) AS "lastFailedAt"
      FROM annals.dead_letters WHERE status = 'open' GROUP BY reason ORDER BY count(*) DESC, reason`,
  );
}
