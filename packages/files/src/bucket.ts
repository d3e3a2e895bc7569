import { percentDecode } from '@annals/record';
import { type Settings, StartError } from '@annals/runtime';
import { S3Client } from '@aws-sdk/client-s3';

export interface Bucket {
  s3: S3Client;
  Bucket: string;
  /** Empty, or with a `/` at its end. */
  folder: string;
}

/** `address` is `s3://bucket`, with an optional folder. `setting` is where it came from. */
export async function openBucket(
  address: string,
  setting: string,
  settings: Settings,
  maxAttempts: number,
): Promise<Bucket> {
  const { host, pathname } = new URL(address);
  const { AWS_ENDPOINT: endpoint } = settings;
  const requestHandler = { connectionTimeout: 5000, socketTimeout: 60_000 };
  const s3 = new S3Client({ endpoint, forcePathStyle: Boolean(endpoint), maxAttempts, requestHandler });
  await s3.config.region().catch(() => {
    throw new StartError(`AWS_REGION must be set for the S3 address in ${setting}`);
  });
  return { s3, Bucket: host, folder: percentDecode(pathname).replace(/\/?$/, '/').slice(1) };
}
