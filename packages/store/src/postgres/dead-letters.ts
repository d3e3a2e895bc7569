import { type DeadLetter, deadLetterId } from '@annals/record';
import type { Postgres } from './connection.ts';

/** Postgres' text holds no NUL. */
export const storable = (text: string): string => text.toWellFormed().replaceAll('\0', '\ufffd');

function columnsOf(letter: DeadLetter): Record<string, string | number> & { id: string } {
  const { body, ...envelope } = letter.original;
  return {
    id: deadLetterId(letter),
    channel: letter.channel,
    address: storable(letter.address),
    position: storable(letter.position),
    format: letter.format,
    reason: letter.rejection.reason,
    message: storable(letter.rejection.message),
    attempts: letter.attempts,
    raw: Buffer.from(body.buffer, body.byteOffset, body.length).toString('base64'),
    envelope: JSON.stringify(envelope),
  };
}

/** A message that is there already only gains an attempt. */
export async function insertDeadLetters(postgres: Postgres, letters: readonly DeadLetter[]): Promise<void> {
  const distinct = new Map(letters.map(columnsOf).map((columns) => [columns.id, columns]));
  await postgres.transaction(
    (sql) => sql`
      INSERT INTO annals.dead_letters AS known (id, channel, address, position, format, reason, message, attempts, raw, envelope)
      SELECT id, channel, address, position, format, reason, message, attempts, decode(raw, 'base64'), envelope
      FROM json_to_recordset(${JSON.stringify([...distinct.values()])}::text::json) AS letter(
        id uuid, channel text, address text, position text, format text, reason text, message text, attempts integer,
        raw text, envelope text)
      -- In one order, so that two processes with the same letters can't deadlock.
      ORDER BY id
      ON CONFLICT (id) DO UPDATE SET attempts = greatest(known.attempts + 1, excluded.attempts)`,
  );
}

/** An update of no rows, which fails where the table is missing or the server read-only. */
export function checkQuarantine(postgres: Postgres): Promise<void> {
  return postgres.answers((sql) => sql`UPDATE annals.dead_letters SET attempts = attempts WHERE false`);
}
