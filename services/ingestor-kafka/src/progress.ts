import type { MessageLoss } from '@annals/ingest';

/** Where a partition stands on the broker. */
export interface Standing {
  topic: string;
  topicId: string;
  partition: number;
  start: bigint;
  end: bigint;
  /** Negative if the group has committed nothing. */
  committed: bigint;
}

export const max = (a: bigint, b: bigint): bigint => (a > b ? a : b);

/**
 * How far one partition has been read. The client jumps over what retention has deleted, and says nothing.
 * Compaction and transactions leave gaps too, so a gap is a loss only if the log now starts within or after it.
 */
export class Progress {
  /** The offset after the last one that was received or committed. */
  #next = -1n;
  #gap: { from: bigint; to: bigint } | null = null;

  received(offset: bigint): void {
    const gap = this.#gap;
    if (this.#next >= 0n && offset - this.#next > (gap ? gap.to - gap.from : 0n))
      this.#gap = { from: this.#next, to: offset };
    this.#next = max(this.#next, offset + 1n);
  }

  committed(offset: bigint): void {
    this.#next = max(this.#next, offset);
  }

  /** `isDrained` says that no message of the partition has been fetched and has yet to be received. */
  lossAt({ topic, topicId, partition, start }: Standing, isDrained: boolean): MessageLoss | null {
    const gap = this.#gap ?? (isDrained && this.#next >= 0n ? { from: this.#next, to: start } : null);
    this.#gap = null;
    if (!gap || start <= gap.from) return null;
    const to = start < gap.to ? start : gap.to;
    this.committed(to);
    return {
      key: `${topicId} ${partition} ${gap.from}`,
      address: topic,
      count: Number(to - gap.from),
      description: `Partition ${partition} of ${topic} dropped offsets ${gap.from} to ${to - 1n} unread, by retention or deletion`,
    };
  }
}
