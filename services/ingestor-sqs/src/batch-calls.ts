import { backoff, Outage, pause } from '@annals/runtime';
import type { BatchResultErrorEntry } from '@aws-sdk/client-sqs';

/** The most entries that SQS takes in one batch call. */
const ENTRIES_PER_CALL = 10;
const CONCURRENT_CALLS = 16;
const MAX_ATTEMPTS = 3;

export interface BatchEntry {
  Id: string;
  ReceiptHandle: string;
}

type BatchCall = (entries: BatchEntry[]) => Promise<{ Failed?: BatchResultErrorEntry[] | undefined }>;

/**
 * Makes one batch call for every ten receipt handles, and retries the entries that fail through SQS's own fault. An
 * entry's id is its index rather than its `MessageId`, because one receive can hold a `MessageId` twice, and a repeated
 * id fails the whole call.
 */
export async function callInBatches(receiptHandles: readonly string[], call: BatchCall): Promise<void> {
  let next = 0;
  let failed: BatchResultErrorEntry | undefined;

  async function work(): Promise<void> {
    while (next < receiptHandles.length) {
      let entries = receiptHandles
        .slice(next, next + ENTRIES_PER_CALL)
        .map((ReceiptHandle, index) => ({ Id: `${index}`, ReceiptHandle }));
      next += ENTRIES_PER_CALL;
      for (let attempt = 1; entries.length > 0; attempt++) {
        const { Failed = [] } = await call(entries);
        const retryable = Failed.filter(({ SenderFault }) => !SenderFault && attempt < MAX_ATTEMPTS);
        failed ??= Failed.find((entry) => !retryable.includes(entry));
        entries = entries.filter(({ Id }) => retryable.some((entry) => entry.Id === Id));
        if (entries.length > 0) await pause(backoff(attempt));
      }
    }
  }

  await Promise.all(Array.from({ length: CONCURRENT_CALLS }, work));
  if (failed) throw new Outage(`SQS refused a part of a batch (${failed.Code})`);
}
