import assert from 'node:assert/strict';
import { times } from '@annals/testkit';
import { asCloudEvent } from './data/messages.ts';
import { happening } from './data/year.ts';
import { dataFolder, serve } from './served.ts';

const A_REQUEST = 10_000;

/** A data folder with a year of this many rows, in the parts that ClickHouse's own merges have left. */
export async function storedYear(cleanUp: AsyncDisposableStack, count: number): Promise<string> {
  await using served = await serve({}, await dataFolder(cleanUp));
  const { annals } = served;
  await annals.untilReady();
  let sent = 0;
  async function send(): Promise<void> {
    while (sent < count) {
      const first = sent;
      sent += A_REQUEST;
      const body = times(A_REQUEST, (at) => asCloudEvent(happening(first + at, count))).join('\n');
      const { status, text } = await annals.post('/v1/ingest/cloudevents', body, 'application/x-ndjson');
      assert.equal(status, 200, text);
    }
  }
  await Promise.all([send(), send()]);
  await served.hasRows(count);
  await served.untilMerged();
  return served.folder;
}
