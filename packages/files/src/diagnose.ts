// What `annals doctor` finds out about the bucket of ANNALS_EXPORT_URL, by the calls that an export makes.
import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { describeError, type Finding, fault, Outage, ok, type Settings } from '@annals/runtime';
import type { Files } from './files.ts';
import { s3Files } from './s3-files.ts';

const PROBE = Buffer.from('annals doctor wrote this to test the bucket. It is safe to delete.\n');

/** Gives no finding if the step works. */
function attempt(step: Promise<void>, what: string, permission: string): Promise<Finding[]> {
  const fix = `Check ANNALS_EXPORT_URL and the credentials, and that Annals' role has ${permission} on that folder`;
  return step.then(
    () => [],
    (error: unknown) => [fault(`${what} (${describeError(error)})`, fix)],
  );
}

async function readBack(files: Files, name: string): Promise<void> {
  const content = await files.read(name);
  if (!content || !PROBE.equals(await buffer(content))) throw new Outage('it gave back something else, or nothing');
}

export async function examineExportBucket(address: string, settings: Settings): Promise<Finding[]> {
  const files = await s3Files(address, settings);
  const name = `annals-doctor-${randomUUID()}`;
  const writing = files.write(name, Readable.from([PROBE]), PROBE.length);
  const unwritten = await attempt(writing, `No export can be written to ${address}`, 's3:PutObject');
  if (unwritten.length > 0) return unwritten;
  const faults = [
    ...(await attempt(readBack(files, name), `No export can be read from ${address}`, 's3:GetObject')),
    ...(await attempt(
      files.remove(name),
      `No export can be deleted from ${address}, and the test object ${name} stays there`,
      's3:DeleteObject',
    )),
  ];
  return faults.length > 0 ? faults : [ok(`Exports can be written to ${address}, read and deleted`)];
}
