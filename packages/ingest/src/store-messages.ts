import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Normalised } from '@annals/formats';
import type { Channel, Format, Message, Rejection } from '@annals/record';
import { describeError, ITEMS_PER_TICK } from '@annals/runtime';
import type { Storage } from '@annals/storage-api';
import { BATCH_LIMITS, weightOf } from './batch-size.ts';
import type { Decoder } from './decoder.ts';

const NO_EVENT: Rejection = { reason: 'invalid_message', message: 'The message holds no event' };
const IMPOSTOR: Rejection = {
  reason: 'invalid_message',
  message: "Its producer is Annals' own, which takes an admin token that is bound to no tenant",
};

export interface Submission {
  format: Format;
  message: Message;
  channel: Channel;
  address: string | null;
  /** For records that name no tenant. */
  tenantId?: string | null;
  /** A producer in whose name the sender may not write. */
  barred?: string | undefined;
  /** In place of the process's own. */
  decoder?: Decoder;
  /** If its payload store is down, it alone is rejected. Otherwise that outage is thrown. */
  failsAlone?: boolean;
}

/**
 * Stores messages for a caller who waits, and gives the rejection of each, or `null`. An outage is thrown.
 * It works a batch at a time, so that they are never all in memory as records.
 */
export async function storeMessages(
  submissions: Iterable<Submission>,
  usual: Decoder,
  storage: Storage,
): Promise<(Rejection | null)[]> {
  const rejections: (Rejection | null)[] = [];
  let batch: { index: number; parcel: unknown }[] = [];
  let weight = 0;

  async function flush(): Promise<void> {
    const answers = await storage.store(batch.map(({ parcel }) => parcel));
    for (const [at, { index }] of batch.entries()) rejections[index] ??= answers[at] ?? null;
    batch = [];
    weight = 0;
  }

  for (const submission of submissions) {
    const { format, message, channel, address, tenantId = null, decoder = usual, barred, failsAlone } = submission;
    let read = decoder.read(format, message);
    if (read.pointer) {
      read = await decoder.follow(format, message, read.pointer).catch((error: unknown): Normalised => {
        if (!failsAlone) throw error;
        return { records: [], rejection: { reason: 'payload_unavailable', message: describeError(error) } };
      });
    }
    if (read.records.some(({ facts }) => facts.producer === barred)) read = { records: [], rejection: IMPOSTOR };
    const { records } = read;
    const rejection = read.rejection ?? (records.length === 0 ? NO_EVENT : null);
    for (const { facts } of records) facts.tenantId ??= tenantId;
    const index = rejections.push(rejection) - 1;
    if (records.length > 0) {
      batch.push({ index, parcel: storage.pack({ channel, address, records }) });
      weight += weightOf(message, records);
    }
    if (batch.length >= BATCH_LIMITS.messages || weight >= BATCH_LIMITS.bytes) await flush();
    else if (rejections.length % ITEMS_PER_TICK === 0) await nextTurn();
  }
  if (batch.length > 0) await flush();
  return rejections;
}
