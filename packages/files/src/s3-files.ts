import type { Readable } from 'node:stream';
import { openBucket } from '@annals/files/s3';
import { MIB } from '@annals/record';
import type { Settings } from '@annals/runtime';
import { DeleteObjectCommand, GetObjectCommand, NoSuchKey } from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import type { Files } from './files.ts';

const SMALLEST_PART = 5 * MIB;
/** S3 takes 10,000 parts. Aiming at fewer leaves room for a file that is larger than was expected. */
const PARTS_AIMED_AT = 2000;

export async function s3Files(address: string, settings: Settings): Promise<Files> {
  const { s3, Bucket, folder } = await openBucket(address, 'ANNALS_EXPORT_URL', settings, 3);
  return {
    async write(name, Body, expectedBytes) {
      const partSize = Math.max(Math.ceil(expectedBytes / PARTS_AIMED_AT), SMALLEST_PART);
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
