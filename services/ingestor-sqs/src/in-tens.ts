import { backoff, Outage, pause } from '@annals/runtime';
import type { BatchResultErrorEntry } from '@aws-sdk/client-sqs';

const CONCURRENT_CALLS = 16;
const ATTEMPTS = 3;

export interface Entry {
  Id: string;
  ReceiptHandle: string;
}

type Call = (entries: Entry[]) => Promise<{ Failed?: BatchResultErrorEntry[] | undefined }>;

/**
 * Makes a batch call for each ten receipts, and repeats the entries that fail. An entry's id is its index,
 * since one receive can hold a `MessageId` twice, and a repeated id fails the whole call.
 */
export async function inTens(handles: readonly string[], call: Call): Promise<void> {
  let next = 0;
  let failed: BatchResultErrorEntry | undefined;

  async function work(): Promise<void> {
    while (next < handles.length) {
      let entries = handles.slice(next, next + 10).map((ReceiptHandle, index) => ({ Id: `${index}`, ReceiptHandle }));
      next += 10;
      for (let attempt = 1; entries.length > 0; attempt++) {
        const { Failed = [] } = await call(entries);
        const passing = Failed.filter(({ SenderFault }) => !SenderFault && attempt < ATTEMPTS);
        failed ??= Failed.find((entry) => !passing.includes(entry));
        entries = entries.filter(({ Id }) => passing.some((entry) => entry.Id === Id));
        if (entries.length > 0) await pause(backoff(attempt));
      }
    }
  }

  await Promise.all(Array.from({ length: CONCURRENT_CALLS }, work));
  if (failed) throw new Outage(`SQS refused a part of a batch (${failed.Code})`);
}
