import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Channel, Format, Message, Rejection } from '@annals/record';
import { BATCH, weightOf } from './batch-size.ts';
import type { Decoder } from './decoder.ts';
import type { Delivery, Storage } from './storage.ts';

/** Other requests get a turn after this many messages. */
export const MESSAGES_A_TURN = 1000;

export interface Submission {
  format: Format;
  message: Message;
  channel: Channel;
  address: string | null;
  /** For records that name no tenant. */
  tenantId?: string | null;
}

/**
 * Stores messages for a caller who waits, and gives the rejection of each, or `null`. An outage is thrown.
 * It works a batch at a time, so that they are never all in memory as records.
 */
export async function storeMessages(
  submissions: Iterable<Submission>,
  decoder: Decoder,
  storage: Storage,
): Promise<(Rejection | null)[]> {
  const rejections: (Rejection | null)[] = [];
  let batch: { index: number; delivery: Delivery }[] = [];
  let weight = 0;

  async function flush(): Promise<void> {
    const answers = await storage.store(batch.map(({ delivery }) => delivery));
    for (const [at, { index }] of batch.entries()) rejections[index] ??= answers[at] ?? null;
    batch = [];
    weight = 0;
  }

  for (const { format, message, channel, address, tenantId = null } of submissions) {
    const read = decoder.read(format, message);
    const { records, rejection } = read.pointer ? await decoder.follow(format, message, read.pointer) : read;
    for (const { facts } of records) facts.tenantId ??= tenantId;
    const index = rejections.push(rejection) - 1;
    if (records.length > 0) {
      batch.push({ index, delivery: { channel, address, records } });
      weight += weightOf(message, records);
    }
    if (batch.length >= BATCH.messages || weight >= BATCH.bytes) await flush();
    else if (rejections.length % MESSAGES_A_TURN === 0) await nextTurn();
  }
  if (batch.length > 0) await flush();
  return rejections;
}
