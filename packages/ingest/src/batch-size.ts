import { type AuditRecord, fanOutBytes, type Message, MIB } from '@annals/record';

/** The most that goes to storage in one call, but for the message that crosses the line. */
export const BATCH_LIMITS = { messages: 10_000, bytes: 16 * MIB } as const;

/** What a message counts for against `BATCH.bytes`: its own bytes, and those of its rows. */
export function weightOf(message: Message, records: readonly AuditRecord[]): number {
  return records.reduce((bytes, record) => bytes + fanOutBytes(record), message.body.length);
}
