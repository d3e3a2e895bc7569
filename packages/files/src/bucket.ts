import { percentDecode } from '@annals/record';
import { type Settings, StartError } from '@annals/runtime';
import { S3Client } from '@aws-sdk/client-s3';

export interface S3Folder {
  s3: S3Client;
  /** The bucket's name, spelled as the S3 client's commands take it. */
  Bucket: string;
  /** The prefix of every key. It is either empty or ends in `/`. */
  folder: string;
}

/** Makes a client for an address such as `s3://bucket/folder`. `settingName` names the address's setting in errors. */
export async function openBucket(
  address: string,
  settingName: string,
  settings: Settings,
  maxAttempts: number,
): Promise<S3Folder> {
  const { host, pathname } = new URL(address);
  const { AWS_ENDPOINT: endpoint } = settings;
  const requestHandler = { connectionTimeout: 5000, socketTimeout: 60_000 };
  const s3 = new S3Client({ endpoint, forcePathStyle: Boolean(endpoint), maxAttempts, requestHandler });
  await s3.config.region().catch(() => {
    throw new StartError(`AWS_REGION must be set for the S3 address in ${settingName}`);
  });
  return { s3, Bucket: host, folder: percentDecode(pathname).replace(/\/?$/, '/').slice(1) };
}
