import type { Readable } from 'node:stream';
import { openBucket } from '@annals/files/s3';
import { MIB } from '@annals/record';
import type { Settings } from '@annals/runtime';
import { DeleteObjectCommand, GetObjectCommand, NoSuchKey } from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import type { FileStore } from './file-store.ts';

const MIN_PART_BYTES = 5 * MIB;
/** S3 allows 10,000 parts in an upload. Aiming at fewer leaves room for a file that is larger than expected. */
const TARGET_PART_COUNT = 2000;
const MAX_ATTEMPTS = 3;

export async function openS3FileStore(address: string, settings: Settings): Promise<FileStore> {
  const { s3, Bucket, folder } = await openBucket(address, 'ANNALS_EXPORT_URL', settings, MAX_ATTEMPTS);
  return {
    async write(name, Body, expectedBytes) {
      const partSize = Math.max(Math.ceil(expectedBytes / TARGET_PART_COUNT), MIN_PART_BYTES);
      await new Upload({ client: s3, params: { Bucket, Key: folder + name, Body }, partSize, queueSize: 2 }).done();
    },
    read: (name) =>
      s3.send(new GetObjectCommand({ Bucket, Key: folder + name })).then(
        ({ Body }) => Body as Readable,
        (error: unknown) => (error instanceof NoSuchKey ? null : Promise.reject(error)),
      ),
    remove: async (name) => void (await s3.send(new DeleteObjectCommand({ Bucket, Key: folder + name }))),
  };
}
