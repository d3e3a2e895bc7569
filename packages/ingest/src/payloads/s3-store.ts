import type { Settings } from '@annals/runtime';
import { GetObjectCommand, NoSuchKey } from '@aws-sdk/client-s3';
import { openBucket } from './bucket.ts';
import { type PayloadStore, unavailable } from './store.ts';

const LONGEST_KEY_BYTES = 1024;

export async function s3Store(address: string, settings: Settings): Promise<PayloadStore> {
  // Its callers do the retrying.
  const { s3, Bucket, folder } = await openBucket(address, 'ANNALS_PAYLOAD_STORES', settings, 1);
  return {
    async open(id, abortSignal) {
      const Key = folder + id;
      if (Buffer.byteLength(Key) > LONGEST_KEY_BYTES) throw unavailable('has an id that is too long for S3');
      const { Body } = await s3.send(new GetObjectCommand({ Bucket, Key }), { abortSignal }).catch((error: unknown) => {
        throw error instanceof NoSuchKey ? unavailable("doesn't exist") : error;
      });
      return Body as AsyncIterable<Uint8Array>;
    },
  };
}
