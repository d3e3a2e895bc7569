// One tenant runs many readers at once, while another reads its first page.
import assert from 'node:assert/strict';
import { once, setMaxListeners } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { times } from '@annals/testkit';
import { A_SMALL_TENANT, BUSIEST_TENANT } from '../../data/year.ts';
import { figure, type Line, MEMORY, median, ratio } from '../../report.ts';
import { serve } from '../../served.ts';
import { storedYear } from '../../stored-year.ts';
import { cpuSecondsOf } from './cpu.ts';
import { visit } from './neighbour.ts';

const STORED = 200_000;
const VISITS = 12;
/** For the readers to fill the queue. */
const HEAD_START_MS = 1000;

const COUNT = '/v1/stats?by=actorId&distinct=resourceId';
const PAGE = '/v1/events?limit=1000';
const LOADS: [readers: number, name: string, paths: string[]][] = [
  [100, 'counts', [COUNT]],
  [230, 'pages', [PAGE]],
  [230, 'everything', [COUNT, PAGE, '/admin/audit?offset=5000', '/v1/feed?limit=1000']],
];

export async function noisyReaders(cleanUp: AsyncDisposableStack): Promise<Line[]> {
  const { annals } = cleanUp.use(await serve({}, await storedYear(cleanUp, STORED)));
  await annals.untilReady();
  const loud = await annals.key({ scopes: ['audit:view'], tenantId: BUSIEST_TENANT });
  const quiet = await annals.key({ scopes: ['audit:view'], tenantId: A_SMALL_TENANT });
  let reads = 0;
  /** It matches every row, but makes each read a new one, which Postgres must record. */
  const newFilter = (): string => `from=${new Date(++reads).toISOString()}`;
  const readPage = (): Promise<{ status: number }> => annals.request(`/v1/events?${newFilter()}`, quiet);

  async function keepReading(path: string, signal: AbortSignal): Promise<void> {
    try {
      for (;;) {
        const asking = get(`${annals.url}${path}&${newFilter()}`, { headers: loud.headers, signal });
        const [answer] = (await once(
          asking.on('error', () => {}),
          'response',
        )) as [IncomingMessage];
        await finished(answer.resume());
        assert.ok([200, 503].includes(answer.statusCode ?? 0), `${path} answered ${answer.statusCode}`);
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  await visit(readPage, 3);
  const alone = (await visit(readPage, VISITS)).milliseconds;
  const lines = [figure("A small tenant's page alone, ms", alone)];
  for (const [readers, name, paths] of LOADS) {
    const cpuBefore = await cpuSecondsOf(annals.pid);
    const leaving = new AbortController();
    setMaxListeners(0, leaving.signal);
    const [beside] = await Promise.all([
      sleep(HEAD_START_MS)
        .then(() => visit(readPage, VISITS))
        .finally(() => leaving.abort()),
      ...times(readers, (at) => keepReading(paths[at % paths.length] ?? PAGE, leaving.signal)),
    ]);
    const usual = times(VISITS, () => median(alone));
    lines.push(
      figure(`  beside ${readers} readers of ${name}`, beside.milliseconds),
      ratio('    times slower', beside.milliseconds, usual, { atMost: 5 }),
      figure('    refused', [beside.refused], { atMost: 0 }),
      figure('    CPU seconds', [(await cpuSecondsOf(annals.pid)) - cpuBefore]),
    );
  }
  return [...lines, figure('  peak MB', [await annals.peakMegabytes()], MEMORY)];
}
