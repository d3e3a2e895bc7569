// One tenant queues many exports, and then another tenant exports one row.
import assert from 'node:assert/strict';
import { eventually, native, times } from '@annals/testkit';
import { BUSIEST_TENANT } from '../../data/year.ts';
import { figure, type ReportLine } from '../../report.ts';
import { measureSeconds } from '../../rounds.ts';
import { startServer } from '../../server.ts';
import { storeYear } from '../../stored-year.ts';
import { readCpuSeconds } from './cpu.ts';
import { MEMORY_BOUND } from './memory-bound.ts';

const STORED = 100_000;
const EXPORTS = 20;

type Key = { headers: Record<string, string> };

export async function measureExportQueue(cleanUp: AsyncDisposableStack): Promise<ReportLine[]> {
  const { annals } = cleanUp.use(await startServer({}, await storeYear(cleanUp, STORED)));
  await annals.untilReady();
  await annals.post('/v1/ingest/native', native({ tenantId: 'quiet', eventId: 'only' }));
  const noisy = await annals.key({ scopes: ['audit:export'], tenantId: BUSIEST_TENANT });
  const quiet = await annals.key({ scopes: ['audit:export'], tenantId: 'quiet' });

  async function queueExport({ headers }: Key, filters: object): Promise<string> {
    const body = JSON.stringify({ filters });
    const answer = await annals.request('/v1/exports', { method: 'POST', headers, body });
    assert.equal(answer.status, 202, answer.text);
    return String(answer.body.id);
  }
  async function exportOneRow(): Promise<void> {
    const id = await queueExport(quiet, { eventId: 'only' });
    await eventually(
      async () => assert.equal((await annals.request(`/v1/exports/${id}`)).body.recordCount, 1),
      120_000,
    );
  }

  const alone = await measureSeconds(exportOneRow);
  const cpuBefore = await readCpuSeconds(annals.pid);
  await Promise.all(times(EXPORTS, () => queueExport(noisy, {})));
  const beside = await measureSeconds(exportOneRow);
  const jobs = (await annals.request('/v1/exports', noisy)).body.data as { status: string }[];
  const endedFirst = jobs.filter(({ status }) => status === 'completed').length;
  return [
    figure(`A one-row export behind another tenant's ${EXPORTS}, seconds`, [beside]),
    figure('  alone', [alone]),
    // The two exports that were running may end meanwhile, and on a small log so may the next two.
    figure(`  of the ${EXPORTS}, completed before it`, [endedFirst], { atMost: 4 }),
    figure('  CPU seconds', [(await readCpuSeconds(annals.pid)) - cpuBefore]),
    figure('  peak MB', [await annals.peakMegabytes()], MEMORY_BOUND),
  ];
}
