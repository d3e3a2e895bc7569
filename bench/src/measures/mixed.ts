// Ten minutes of everything at once: ingesting at half the top rate, exporting, and reading the first page.
import assert from 'node:assert/strict';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually, minutesAgo, natsBus } from '@annals/testkit';
import { natsBacklog, untilSettled } from '../backlog.ts';
import { figure, MEMORY, median, percentile, type Report, ratio, show } from '../report.ts';
import { each, secondsFor } from '../rounds.ts';
import { serve } from '../served.ts';
import { publishSteadily } from '../steady-flow.ts';
import { storedYear } from '../stored-year.ts';

const SECONDS = 600;
const STORED = 1_000_000;
/** The stored year ends a day after this, so every export has the same rows. */
const EXPORTED = { from: minutesAgo(31 * 1440), to: minutesAgo(1440) };
const PARTS_BEING_WRITTEN = `SELECT count() FROM system.parts WHERE active AND endsWith(partition_id, toString(toYYYYMM(now())))`;

export async function mixed(cleanUp: AsyncDisposableStack): Promise<Report> {
  const backlog = await natsBacklog(cleanUp);
  const rate = (await backlog.drain()).rate / 2;
  const bus = cleanUp.use(await natsBus(backlog.bus.env.ANNALS_NATS_URL));
  const served = cleanUp.use(await serve(bus.env, await storedYear(cleanUp, STORED)));
  const { annals, ask, folder } = served;
  await annals.untilReady();
  const number = async (query: string): Promise<number> => Number(await (await ask(query)).text());
  const exported =
    await number(`SELECT count() FROM audit_events WHERE occurred_at >= parseDateTime64BestEffort('${EXPORTED.from}')
    AND occurred_at < parseDateTime64BestEffort('${EXPORTED.to}')`);

  const end = performance.now() + SECONDS * 1000;
  async function repeated<T>(restMs: number, work: () => Promise<T>): Promise<T[]> {
    const outcomes: T[] = [];
    for (; performance.now() < end; await sleep(restMs)) outcomes.push(await work());
    return outcomes;
  }
  async function exportMonth(): Promise<number> {
    const { id } = (await annals.post('/v1/exports', { filters: EXPORTED, format: 'ndjson' })).body;
    const { recordCount } = await eventually(async () => {
      const { body } = await annals.request(`/v1/exports/${id}`);
      assert.equal(body.status, 'completed');
      return body;
    }, 600_000);
    await rm(join(folder, 'exports'), { recursive: true });
    return Number(recordCount);
  }
  const readPage = async (): Promise<void> =>
    assert.equal(((await annals.request('/v1/events?limit=50')).body.data as unknown[]).length, 50);

  const [published, exports, pages, levels] = await Promise.all([
    publishSteadily(bus, rate, SECONDS),
    repeated(0, exportMonth),
    repeated(1000, async () => 1000 * (await secondsFor(readPage))),
    repeated(2000, async () => ({
      parts: await number(PARTS_BEING_WRITTEN),
      megabytes: (await annals.metric('process_resident_memory_bytes')) / 1e6,
      lag: await bus.unsettled(),
    })),
  ]);
  await untilSettled(bus);
  // Each export leaves rows of Annals' own.
  assert.equal((await annals.request('/v1/stats?interval=year&channel=nats')).body.total, published.length);
  assert.deepEqual(new Set(exports), new Set([exported]));

  const fifth = Math.floor(levels.length / 5);
  const [early, late] = [levels.slice(fifth, 2 * fifth), levels.slice(-fifth)];
  const growth = (name: 'parts' | 'megabytes'): ReturnType<typeof ratio> =>
    ratio('  last fifth of the run to its second', [median(each(late, name))], [median(each(early, name))], {
      atMost: 1.2,
    });
  return {
    title: `${SECONDS} s at ${show(rate)} events a second, with ${exports.length} exports of ${show(exported)} rows`,
    lines: [
      figure('First page, ms', pages),
      figure('  p99', [percentile(pages, 0.99)]),
      figure(
        'Seconds of events waiting',
        each(levels, 'lag').map((lag) => lag / rate),
      ),
      figure('  in the last fifth of the run', [median(each(late, 'lag')) / rate], { atMost: 5 }),
      figure('Parts of this month', each(levels, 'parts')),
      growth('parts'),
      figure("Node's memory, MB", each(levels, 'megabytes')),
      growth('megabytes'),
      figure('  peak', [await annals.peakMegabytes()], MEMORY),
    ],
  };
}
