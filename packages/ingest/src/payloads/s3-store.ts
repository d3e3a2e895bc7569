import { percentDecode } from '@annals/record';
import { type Settings, StartError } from '@annals/runtime';
import { GetObjectCommand, NoSuchKey, S3Client } from '@aws-sdk/client-s3';
import { type PayloadStore, unavailable } from './store.ts';

const LONGEST_KEY_BYTES = 1024;

/** `address` is `s3://bucket`, with an optional folder that every id is within. */
export async function s3Store(address: string, { AWS_ENDPOINT: endpoint }: Settings): Promise<PayloadStore> {
  const { host: Bucket, pathname } = new URL(address);
  const folder = percentDecode(pathname).replace(/\/?$/, '/').slice(1);
  // Its callers do the retrying.
  const s3 = new S3Client({ endpoint, forcePathStyle: Boolean(endpoint), maxAttempts: 1 });
  await s3.config.region().catch(() => {
    throw new StartError('AWS_REGION must be set for an S3 store in ANNALS_PAYLOAD_STORES');
  });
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
