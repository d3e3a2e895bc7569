import { openBucket } from '@annals/files/s3';
import type { Settings } from '@annals/runtime';
import { GetObjectCommand, InvalidObjectState, NoSuchKey, S3ServiceException } from '@aws-sdk/client-s3';
import { type PayloadStore, payloadUnavailable } from './store.ts';

const MAX_S3_KEY_BYTES = 1024;

/**
 * Lists the keys that an id may stand for, in the order to try them. An id is either relative to the folder, or the
 * object's whole key, as message-queue-toolkit writes it. Every key in the list is inside the folder.
 */
function listCandidateKeys(id: string, folder: string): string[] {
  const keys = folder && id.startsWith(folder) ? [folder + id, id] : [folder + id];
  return keys.filter((key) => Buffer.byteLength(key) <= MAX_S3_KEY_BYTES);
}

export async function openS3PayloadStore(address: string, settings: Settings): Promise<PayloadStore> {
  // The S3 client makes a single attempt, because the callers of this store do the retrying.
  const { s3, Bucket, folder } = await openBucket(address, 'ANNALS_PAYLOAD_STORES', settings, 1);
  return {
    async open(id, abortSignal) {
      const keys = listCandidateKeys(id, folder);
      if (keys.length === 0) throw payloadUnavailable('has an id that is too long for S3');
      let accessDenied: Error | undefined;
      for (const Key of keys) {
        try {
          const { Body } = await s3.send(new GetObjectCommand({ Bucket, Key }), { abortSignal });
          return Body as AsyncIterable<Uint8Array>;
        } catch (error) {
          if (error instanceof InvalidObjectState)
            throw payloadUnavailable('is archived. Restore the object in S3, and then replay this dead letter');
          // A role without s3:ListBucket gets AccessDenied for a missing key too, so the other key is still worth trying.
          if (error instanceof S3ServiceException && error.name === 'AccessDenied') accessDenied = error;
          else if (!(error instanceof NoSuchKey)) throw error;
        }
      }
      throw accessDenied ?? payloadUnavailable("doesn't exist");
    },
  };
}
