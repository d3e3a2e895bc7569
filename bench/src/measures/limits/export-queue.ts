// One tenant queues many exports, and then another asks for one row.
import assert from 'node:assert/strict';
import { eventually, native, times } from '@annals/testkit';
import { BUSIEST_TENANT } from '../../data/year.ts';
import { figure, type Line, MEMORY } from '../../report.ts';
import { secondsFor } from '../../rounds.ts';
import { serve } from '../../served.ts';
import { storedYear } from '../../stored-year.ts';
import { cpuSecondsOf } from './cpu.ts';

const STORED = 100_000;
const EXPORTS = 20;

type Key = { headers: Record<string, string> };

export async function exportQueue(cleanUp: AsyncDisposableStack): Promise<Line[]> {
  const { annals } = cleanUp.use(await serve({}, await storedYear(cleanUp, STORED)));
  await annals.untilReady();
  await annals.post('/v1/ingest/native', native({ tenantId: 'quiet', eventId: 'only' }));
  const loud = await annals.key({ scopes: ['audit:export'], tenantId: BUSIEST_TENANT });
  const quiet = await annals.key({ scopes: ['audit:export'], tenantId: 'quiet' });

  async function begin({ headers }: Key, filters: object): Promise<string> {
    const body = JSON.stringify({ filters });
    const answer = await annals.request('/v1/exports', { method: 'POST', headers, body });
    assert.equal(answer.status, 202, answer.text);
    return String(answer.body.id);
  }
  async function exportOneRow(): Promise<void> {
    const id = await begin(quiet, { eventId: 'only' });
    await eventually(
      async () => assert.equal((await annals.request(`/v1/exports/${id}`)).body.recordCount, 1),
      120_000,
    );
  }

  const alone = await secondsFor(exportOneRow);
  const cpuBefore = await cpuSecondsOf(annals.pid);
  await Promise.all(times(EXPORTS, () => begin(loud, {})));
  const beside = await secondsFor(exportOneRow);
  const jobs = (await annals.request('/v1/exports', loud)).body.data as { status: string }[];
  const endedFirst = jobs.filter(({ status }) => status === 'completed').length;
  return [
    figure(`A one-row export behind another tenant's ${EXPORTS}, seconds`, [beside]),
    figure('  alone', [alone]),
    // The two that were running may end meanwhile, and on a small log so may the next two.
    figure(`  of the ${EXPORTS}, completed before it`, [endedFirst], { atMost: 4 }),
    figure('  CPU seconds', [(await cpuSecondsOf(annals.pid)) - cpuBefore]),
    figure('  peak MB', [await annals.peakMegabytes()], MEMORY),
  ];
}
