import { type AuditRecord, estimateFanOutBytes, MIB, type RawMessage } from '@annals/record';

/** A batch for storage closes when it reaches either limit. Its last message may take it past the limit on bytes. */
export const BATCH_LIMITS = { messages: 10_000, bytes: 16 * MIB } as const;

/** How much a message counts towards `BATCH_LIMITS.bytes`: the bytes of its body, plus the bytes of its rows. */
export function countBatchBytes(message: RawMessage, records: readonly AuditRecord[]): number {
  return records.reduce((bytes, record) => bytes + estimateFanOutBytes(record), message.body.length);
}
