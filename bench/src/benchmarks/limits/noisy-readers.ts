// One tenant runs many readers at once, while another reads its first page.
import assert from 'node:assert/strict';
import { once, setMaxListeners } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { times } from '@annals/testkit';
import { BUSIEST_TENANT, SMALL_TENANT } from '../../data/year.ts';
import { figure, median, type ReportLine, ratio } from '../../report.ts';
import { startServer } from '../../server.ts';
import { storeYear } from '../../stored-year.ts';
import { readCpuSeconds } from './cpu.ts';
import { MEMORY_BOUND } from './memory-bound.ts';
import { probe } from './neighbour.ts';

const STORED = 200_000;
const PROBES = 12;
/** The neighbour waits this long, so that the readers can fill the queue first. */
const HEAD_START_MS = 1000;

const COUNT = '/v1/stats?by=actorId&distinct=resourceId';
const PAGE = '/v1/events?limit=1000';
const LOADS: [readers: number, name: string, paths: string[]][] = [
  [100, 'counts', [COUNT]],
  [230, 'pages', [PAGE]],
  [230, 'everything', [COUNT, PAGE, '/admin/audit?offset=5000', '/v1/feed?limit=1000']],
];

export async function measureNoisyReaders(cleanUp: AsyncDisposableStack): Promise<ReportLine[]> {
  const { annals } = cleanUp.use(await startServer({}, await storeYear(cleanUp, STORED)));
  await annals.untilReady();
  const noisy = await annals.key({ scopes: ['audit:view'], tenantId: BUSIEST_TENANT });
  const quiet = await annals.key({ scopes: ['audit:view'], tenantId: SMALL_TENANT });
  let reads = 0;
  /** The filter matches every row. It only makes each read differ from the last, so that Postgres must record it. */
  const newFilter = (): string => `from=${new Date(++reads).toISOString()}`;
  const readPage = (): Promise<{ status: number }> => annals.request(`/v1/events?${newFilter()}`, quiet);

  async function keepReading(path: string, signal: AbortSignal): Promise<void> {
    try {
      for (;;) {
        const pending = get(`${annals.url}${path}&${newFilter()}`, { headers: noisy.headers, signal });
        const [answer] = (await once(
          pending.on('error', () => {}),
          'response',
        )) as [IncomingMessage];
        await finished(answer.resume());
        assert.ok([200, 503].includes(answer.statusCode ?? 0), `${path} answered ${answer.statusCode}`);
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  await probe(readPage, 3);
  const alone = (await probe(readPage, PROBES)).milliseconds;
  const lines = [figure("A small tenant's page alone, ms", alone)];
  for (const [readers, name, paths] of LOADS) {
    const cpuBefore = await readCpuSeconds(annals.pid);
    const stopReaders = new AbortController();
    setMaxListeners(0, stopReaders.signal);
    const [beside] = await Promise.all([
      sleep(HEAD_START_MS)
        .then(() => probe(readPage, PROBES))
        .finally(() => stopReaders.abort()),
      ...times(readers, (at) => keepReading(paths[at % paths.length] ?? PAGE, stopReaders.signal)),
    ]);
    const baseline = times(PROBES, () => median(alone));
    lines.push(
      figure(`  beside ${readers} readers of ${name}`, beside.milliseconds),
      ratio('    times slower', beside.milliseconds, baseline, { atMost: 5 }),
      figure('    refused', [beside.refused], { atMost: 0 }),
      figure('    CPU seconds', [(await readCpuSeconds(annals.pid)) - cpuBefore]),
    );
  }
  return [...lines, figure('  peak MB', [await annals.peakMegabytes()], MEMORY_BOUND)];
}
