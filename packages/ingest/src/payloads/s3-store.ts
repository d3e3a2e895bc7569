import { openBucket } from '@annals/files/s3';
import type { Settings } from '@annals/runtime';
import { GetObjectCommand, InvalidObjectState, NoSuchKey, S3ServiceException } from '@aws-sdk/client-s3';
import { type PayloadStore, unavailable } from './store.ts';

const LONGEST_KEY_BYTES = 1024;

/** An id is relative to the folder, or is the object's whole key, as message-queue-toolkit's is. Each key lies in the folder. */
function keysFor(id: string, folder: string): string[] {
  const keys = folder && id.startsWith(folder) ? [folder + id, id] : [folder + id];
  return keys.filter((key) => Buffer.byteLength(key) <= LONGEST_KEY_BYTES);
}

export async function s3Store(address: string, settings: Settings): Promise<PayloadStore> {
  // Its callers do the retrying.
  const { s3, Bucket, folder } = await openBucket(address, 'ANNALS_PAYLOAD_STORES', settings, 1);
  return {
    async open(id, abortSignal) {
      const keys = keysFor(id, folder);
      if (keys.length === 0) throw unavailable('has an id that is too long for S3');
      let denial: Error | undefined;
      for (const Key of keys) {
        try {
          const { Body } = await s3.send(new GetObjectCommand({ Bucket, Key }), { abortSignal });
          return Body as AsyncIterable<Uint8Array>;
        } catch (error) {
          if (error instanceof InvalidObjectState)
            throw unavailable('is archived. Restore the object in S3, and then replay this dead letter');
          // To a role without s3:ListBucket, S3 answers so for a missing key too. The other key may still be there.
          if (error instanceof S3ServiceException && error.name === 'AccessDenied') denial = error;
          else if (!(error instanceof NoSuchKey)) throw error;
        }
      }
      throw denial ?? unavailable("doesn't exist");
    },
  };
}
