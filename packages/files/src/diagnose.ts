// Tests the bucket of ANNALS_EXPORT_URL for `annals doctor`, with the same calls that an export makes.
import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { describeError, type Finding, fault, Outage, ok, type Settings } from '@annals/runtime';
import type { FileStore } from './file-store.ts';
import { openS3FileStore } from './s3-file-store.ts';

const TEST_CONTENT = Buffer.from('annals doctor wrote this to test the bucket. It is safe to delete.\n');

/** Returns no finding if the step works, and otherwise a fault that names the permission which the step needs. */
function checkStep(step: Promise<void>, problem: string, permission: string): Promise<Finding[]> {
  const fix = `Check ANNALS_EXPORT_URL and the credentials, and that Annals' role has ${permission} on that folder`;
  return step.then(
    () => [],
    (error: unknown) => [fault(`${problem} (${describeError(error)})`, fix)],
  );
}

async function readBack(files: FileStore, name: string): Promise<void> {
  const content = await files.read(name);
  if (!content || !TEST_CONTENT.equals(await buffer(content)))
    throw new Outage('it gave back something else, or nothing');
}

export async function diagnoseExportBucket(address: string, settings: Settings): Promise<Finding[]> {
  const files = await openS3FileStore(address, settings);
  const name = `annals-doctor-${randomUUID()}`;
  const writing = files.write(name, Readable.from([TEST_CONTENT]), TEST_CONTENT.length);
  const writeFaults = await checkStep(writing, `No export can be written to ${address}`, 's3:PutObject');
  if (writeFaults.length > 0) return writeFaults;
  const faults = [
    ...(await checkStep(readBack(files, name), `No export can be read from ${address}`, 's3:GetObject')),
    ...(await checkStep(
      files.remove(name),
      `No export can be deleted from ${address}, and the test object ${name} stays there`,
      's3:DeleteObject',
    )),
  ];
  return faults.length > 0 ? faults : [ok(`Exports can be written to ${address}, read and deleted`)];
}
