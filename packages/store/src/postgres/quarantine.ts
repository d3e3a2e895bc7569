import type { EventNames, OwnEvent } from '@annals/own-events';
import { type DeadLetter, deadLetterId, type Message } from '@annals/record';
import { raiseAlerts } from './alert-budget.ts';
import type { Postgres } from './connection.ts';
import type { LetterContent } from './dead-letters.ts';
import { storable } from './text.ts';

function columnsOf(letter: DeadLetter, { raw, envelope }: LetterContent): Record<string, string | number> {
  return {
    channel: letter.channel,
    address: storable(letter.address),
    position: storable(letter.position),
    format: letter.format,
    reason: letter.rejection.reason,
    message: storable(letter.rejection.message),
    attempts: letter.attempts,
    raw: raw.toString('base64'),
    rules: letter.rules ?? '{}',
    envelope,
  };
}

export interface Alerting {
  names: EventNames;
  /** Whether the letter is one to raise an alert for. */
  warrants(letter: DeadLetter): boolean;
  eventOf(letter: DeadLetter): OwnEvent;
}

/** A new letter raises its alert in the same transaction. A message that is there already only gains an attempt. */
export async function insertDeadLetters(
  postgres: Postgres,
  letters: readonly DeadLetter[],
  alerting: Alerting,
  encrypt: (message: Message) => LetterContent,
): Promise<void> {
  const distinct = new Map(letters.map((letter) => [deadLetterId(letter), letter]));
  const rows = JSON.stringify(
    Array.from(distinct, ([id, letter]) => ({ id, ...columnsOf(letter, encrypt(letter.original)) })),
  );
  await postgres.transaction(async (sql) => {
    const written = await sql<{ id: string; is_new: boolean }[]>`
      INSERT INTO annals.dead_letters AS known (id, channel, address, position, format, reason, message, attempts, rules, raw, envelope, is_encrypted)
      SELECT id, channel, address, position, format, reason, message, attempts, rules, decode(raw, 'base64'), envelope, true
      FROM json_to_recordset(${rows}::text::json) AS letter(
        id uuid, channel text, address text, position text, format text, reason text, message text, attempts integer,
        rules text, raw text, envelope text)
      -- In one order, so that two processes with the same letters can't deadlock.
      ORDER BY id
      ON CONFLICT (id) DO UPDATE SET attempts = greatest(known.attempts + 1, excluded.attempts)
      -- Only a row that was updated has an xmax.
      RETURNING id, xmax = 0 AS is_new`;
    const fresh = written.flatMap(({ id, is_new }) => (is_new && distinct.get(id)) || []);
    await raiseAlerts(sql, alerting.names, 'quarantined', fresh.filter(alerting.warrants), alerting.eventOf);
  });
}

/** An update of no rows, which fails where the table is missing or the server read-only. */
export function checkQuarantine(postgres: Postgres): Promise<void> {
  return postgres.answers((sql) => sql`UPDATE annals.dead_letters SET attempts = attempts WHERE false`);
}
