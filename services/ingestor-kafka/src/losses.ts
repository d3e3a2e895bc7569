import type { MessageLoss } from '@annals/ingest';
import type { PartitionOffsets } from './topics.ts';

export const max = (a: bigint, b: bigint): bigint => (a > b ? a : b);

/**
 * Detects messages that one partition dropped before they were read. The client silently skips the offsets that
 * retention has deleted, which leaves a gap in the offsets that we receive. Compaction and transactions leave gaps too,
 * so a gap counts as a loss only if the partition's start has moved into it or past it.
 */
export class LossDetector {
  /** The offset after the last one that was received or committed. */
  #nextOffset = -1n;
  /** The largest gap in the received offsets since the last call of `takeLoss`. */
  #largestGap: { from: bigint; to: bigint } | null = null;

  recordReceived(offset: bigint): void {
    const gap = this.#largestGap;
    if (this.#nextOffset >= 0n && offset - this.#nextOffset > (gap ? gap.to - gap.from : 0n))
      this.#largestGap = { from: this.#nextOffset, to: offset };
    this.#nextOffset = max(this.#nextOffset, offset + 1n);
  }

  recordCommitted(offset: bigint): void {
    this.#nextOffset = max(this.#nextOffset, offset);
  }

  /**
   * Returns the loss since the last call, if there was one. `isDrained` says that every message that the client has
   * fetched has been passed to `recordReceived`.
   */
  takeLoss({ topic, topicId, partition, start }: PartitionOffsets, isDrained: boolean): MessageLoss | null {
    const gap =
      this.#largestGap ?? (isDrained && this.#nextOffset >= 0n ? { from: this.#nextOffset, to: start } : null);
    this.#largestGap = null;
    if (!gap || start <= gap.from) return null;
    const to = start < gap.to ? start : gap.to;
    this.recordCommitted(to);
    return {
      key: `${topicId} ${partition} ${gap.from}`,
      address: topic,
      count: Number(to - gap.from),
      description: `Partition ${partition} of ${topic} dropped offsets ${gap.from} to ${to - 1n} unread, by retention or deletion`,
    };
  }
}
