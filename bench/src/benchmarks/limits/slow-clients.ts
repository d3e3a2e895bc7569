// Many clients ask for a large answer and read it slowly, while another tenant reads as usual.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Annals, cloudEvent, eventually, minutesAgo, TOKEN, times } from '@annals/testkit';
import { figure, type ReportLine } from '../../report.ts';
import { createDataFolder, startServer } from '../../server.ts';
import { readCpuSeconds } from './cpu.ts';
import { MEMORY_BOUND } from './memory-bound.ts';
import { probe } from './neighbour.ts';

const CLIENTS = 30;
const ROWS = 80;
const ROW_BYTES = 100_000;
const PAGE_BYTES = ROWS * ROW_BYTES;
/** How long the clients go on reading nothing, once all of them have the start of an answer. */
const IDLE_MS = 1000;
const ANNALS_STORAGE_TOKEN = 'bench-storage-token';
/** The name of the one kind of answer that needs the admin token. */
const DEAD_LETTER = 'a dead letter';

const wideEvent = (tenantid: string, id: string, bytes: number): object =>
  cloudEvent({ id, tenantid, data: { scan: 'lorem ipsum '.repeat(bytes / 12) } });

/** Sends storage a dead letter as an ingestor would, which saves starting a bus. Returns the id of the dead letter. */
async function quarantineWideMessage(annals: Annals): Promise<string> {
  const deadLetter = {
    channel: 'nats',
    address: 'wide',
    position: '1',
    format: 'native',
    attempts: 1,
    rejection: { reason: 'not_json', message: 'The message is not JSON' },
    original: { body: Buffer.alloc(PAGE_BYTES, 'x').toString('base64') },
  };
  const { status, text } = await annals.request('/internal/v1/quarantine', {
    method: 'POST',
    headers: { authorization: `Bearer ${ANNALS_STORAGE_TOKEN}` },
    body: JSON.stringify([deadLetter]),
  });
  assert.equal(status, 200, text);
  return String((await annals.untilDeadLetters(1))[0]?.id);
}

/** Stores the rows, and returns the name and path of each kind of answer. */
async function storeWideRows(annals: Annals): Promise<[name: string, path: string][]> {
  const events = [
    ...times(ROWS, (at) => wideEvent('loud', `row_${at}`, ROW_BYTES)),
    { ...wideEvent('loud', 'single', PAGE_BYTES), time: minutesAgo(20) },
    ...times(50, (at) => wideEvent('quiet', `row_${at}`, 5000)),
  ];
  for (const some of [events.slice(0, ROWS), events.slice(ROWS)]) {
    assert.equal((await annals.post('/v1/ingest/cloudevents', some)).status, 200);
  }
  await eventually(async () => {
    assert.equal(((await annals.request('/v1/feed?tenantId=quiet')).body.data as unknown[]).length, 50);
  });
  const deadLetterId = await quarantineWideMessage(annals);
  const [single] = await annals.events('eventId=single');
  return [
    ['a page', `/v1/events?limit=${ROWS}`],
    ['the feed', `/v1/feed?limit=${ROWS}`],
    ['OCSF', `/v1/audit-logs?limit=${ROWS}`],
    ['a page by offset', `/admin/audit?limit=${ROWS}`],
    ['one row', `/v1/events/${single?.id}`],
    [DEAD_LETTER, `/v1/dead-letters/${deadLetterId}/raw`],
  ];
}

async function fetchSlowly(url: string, headers: Record<string, string>): Promise<void> {
  const answers = await Promise.all(
    times(CLIENTS, async () => ((await once(get(url, { headers, agent: false }), 'response')) as [IncomingMessage])[0]),
  );
  await sleep(IDLE_MS);
  for (const answer of answers) {
    assert.equal(answer.statusCode, 200);
    const bytes = await answer.reduce((sum: number, chunk: Buffer) => sum + chunk.length, 0);
    // The newest row of a list is the small one that records the making of the key.
    assert.ok(bytes >= PAGE_BYTES - ROW_BYTES, `An answer had only ${bytes} bytes`);
  }
}

export async function measureSlowClients(cleanUp: AsyncDisposableStack): Promise<ReportLine[]> {
  const folder = await createDataFolder(cleanUp);
  let paths: [name: string, path: string][];
  {
    // Storing the rows must not count towards the peak.
    await using storing = await startServer({ ANNALS_STORAGE_TOKEN }, folder);
    await storing.annals.untilReady();
    paths = await storeWideRows(storing.annals);
  }
  const { annals } = cleanUp.use(await startServer({}, folder));
  await annals.untilReady();
  const noisy = await annals.key({ scopes: ['audit:view'], tenantId: 'loud' });
  const { headers } = await annals.key({ scopes: ['audit:view'], tenantId: 'quiet' });
  const readPage = (): Promise<{ status: number }> => annals.request('/v1/events', { headers });

  const lines = [figure("Another tenant's page with no slow clients, ms", (await probe(readPage, 5)).milliseconds)];
  for (const [name, path] of paths) {
    const cpuBefore = await readCpuSeconds(annals.pid);
    const load = fetchSlowly(annals.url + path, name === DEAD_LETTER ? { 'x-api-token': TOKEN } : noisy.headers);
    const [beside] = await Promise.all([probe(readPage, load), load]);
    lines.push(
      figure(`${CLIENTS} slow clients of ${name}, peak MB so far`, [await annals.peakMegabytes()], MEMORY_BOUND),
      figure('  CPU seconds', [(await readCpuSeconds(annals.pid)) - cpuBefore]),
      figure("  another tenant's page, ms", beside.milliseconds),
      figure('    refused', [beside.refused], { atMost: 0 }),
    );
  }
  return lines;
}
