// Sends many of the largest posts at once, while another tenant sends small posts.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { MIB } from '@annals/record';
import { cloudEvent, native, times } from '@annals/testkit';
import { encodeCloudEvent } from '../../data/messages.ts';
import { generateEvent } from '../../data/year.ts';
import { figure, type ReportLine } from '../../report.ts';
import { startServer } from '../../server.ts';
import { readCpuSeconds } from './cpu.ts';
import { MEMORY_BOUND } from './memory-bound.ts';
import { probe } from './neighbour.ts';

const POSTS = 20;
/** The other posts hold wide events, which take a fraction of the time to store. */
const POSTS_OF_USUAL_EVENTS = 2;
/** Each sender has its own share of the memory for posts, so together they fill the whole budget. */
const SENDERS = 4;
const POST_BYTES = 30 * MIB;
const EVENTS_IN_A_YEAR = 10_000_000;

const usualEvent = (at: number): string => encodeCloudEvent(generateEvent(at, EVENTS_IN_A_YEAR)).toString();
const wideEvent = (at: number): string =>
  JSON.stringify(cloudEvent({ id: `wide_${at}`, data: { note: 'x'.repeat(30_000) } }));

function largePost(eventAt: (at: number) => string): Buffer {
  const lines: Buffer[] = [];
  for (let bytes = 0; bytes < POST_BYTES; bytes += lines.at(-1)?.length ?? 0) {
    lines.push(Buffer.from(`${eventAt(lines.length)}\n`));
  }
  return Buffer.concat(lines);
}

export async function measureLargePosts(cleanUp: AsyncDisposableStack): Promise<ReportLine[]> {
  const { annals } = cleanUp.use(await startServer({}));
  await annals.untilReady();
  const senders = await Promise.all(times(SENDERS, () => annals.key({ scopes: ['audit:write'] })));
  const { headers } = await annals.key({ scopes: ['audit:write'], tenantId: 'quiet' });
  const [usual, wide] = [largePost(usualEvent), largePost(wideEvent)];
  let retries = 0;

  /** Uses `node:http`, because `fetch` would copy the body for each post. */
  async function postUntilStored(at: number): Promise<void> {
    const body = at < POSTS_OF_USUAL_EVENTS ? usual : wide;
    for (; ; retries++) {
      const length = at % 2 === 1 ? { 'transfer-encoding': 'chunked' } : {};
      const sending = request(`${annals.url}/v1/ingest/cloudevents`, {
        method: 'POST',
        headers: { ...senders[at % SENDERS]?.headers, ...length, 'content-type': 'application/x-ndjson' },
        agent: false,
      });
      const [answer] = (await once(sending.end(body), 'response')) as [IncomingMessage];
      const detail = await text(answer);
      if (answer.statusCode === 200) return;
      assert.equal(answer.statusCode, 503, detail);
      await sleep(1000 * Number(answer.headers['retry-after']));
    }
  }
  const postSmall = (): Promise<{ status: number }> =>
    annals.request('/v1/ingest/native', { method: 'POST', headers, body: JSON.stringify(native()) });

  const alone = await probe(postSmall, 5);
  const cpuBefore = await readCpuSeconds(annals.pid);
  const load = Promise.all(times(POSTS, postUntilStored));
  const [beside] = await Promise.all([probe(postSmall, load), load]);
  return [
    figure(`${POSTS} posts of ${POST_BYTES / MIB} MiB at once, peak MB`, [await annals.peakMegabytes()], MEMORY_BOUND),
    figure('  CPU seconds', [(await readCpuSeconds(annals.pid)) - cpuBefore]),
    figure('  sent again after a 503', [retries]),
    figure("  another tenant's small post, ms", beside.milliseconds),
    figure('    alone', alone.milliseconds),
    figure('    refused', [beside.refused], { atMost: 0 }),
  ];
}
