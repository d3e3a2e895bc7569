// Runs three loads together for ten minutes: ingesting at half the top rate, exporting, and reading the first page.
import assert from 'node:assert/strict';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually, minutesAgo, natsBus } from '@annals/testkit';
import { createNatsBacklog, untilSettled } from '../backlog.ts';
import { type BenchmarkReport, figure, formatNumber, median, percentile, type ReportLine, ratio } from '../report.ts';
import { measureSeconds, pluck } from '../rounds.ts';
import { startServer } from '../server.ts';
import { publishSteadily } from '../steady-flow.ts';
import { storeYear } from '../stored-year.ts';

const SECONDS = 600;
const STORED = 1_000_000;
/** This period ends a day before the new events begin, so every export has the same rows. */
const EXPORTED = { from: minutesAgo(31 * 1440), to: minutesAgo(1440) };
const PARTS_BEING_WRITTEN = `SELECT count() FROM system.parts WHERE active AND endsWith(partition_id, toString(toYYYYMM(now())))`;

export async function measureMixed(cleanUp: AsyncDisposableStack): Promise<BenchmarkReport> {
  const backlog = await createNatsBacklog(cleanUp);
  const rate = (await backlog.drain()).rate / 2;
  const bus = cleanUp.use(await natsBus(backlog.bus.env.ANNALS_NATS_URL));
  const server = cleanUp.use(await startServer(bus.env, await storeYear(cleanUp, STORED)));
  const { annals, runSql, folder } = server;
  await annals.untilReady();
  const queryNumber = async (query: string): Promise<number> => Number(await (await runSql(query)).text());
  const exported =
    await queryNumber(`SELECT count() FROM audit_events WHERE occurred_at >= parseDateTime64BestEffort('${EXPORTED.from}')
    AND occurred_at < parseDateTime64BestEffort('${EXPORTED.to}')`);

  const end = performance.now() + SECONDS * 1000;
  async function repeatUntilEnd<T>(restMs: number, work: () => Promise<T>): Promise<T[]> {
    const results: T[] = [];
    for (; performance.now() < end; await sleep(restMs)) results.push(await work());
    return results;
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

  const [published, exports, pages, samples] = await Promise.all([
    publishSteadily(bus, rate, SECONDS),
    repeatUntilEnd(0, exportMonth),
    repeatUntilEnd(1000, async () => 1000 * (await measureSeconds(readPage))),
    repeatUntilEnd(2000, async () => ({
      parts: await queryNumber(PARTS_BEING_WRITTEN),
      megabytes: (await annals.metric('process_resident_memory_bytes')) / 1e6,
      lag: await bus.unsettled(),
    })),
  ]);
  await untilSettled(bus);
  // Only the rows from NATS are counted, because Annals also records each export as rows of its own.
  assert.equal((await annals.request('/v1/stats?interval=year&channel=nats')).body.total, published.length);
  assert.deepEqual(new Set(exports), new Set([exported]));

  const fifth = Math.floor(samples.length / 5);
  const [early, late] = [samples.slice(fifth, 2 * fifth), samples.slice(-fifth)];
  const growth = (name: 'parts' | 'megabytes'): ReportLine =>
    ratio('  last fifth of the run to its second', [median(pluck(late, name))], [median(pluck(early, name))]);
  return {
    title: `${SECONDS} s at ${formatNumber(rate)} events a second, with ${exports.length} exports of ${formatNumber(exported)} rows`,
    lines: [
      figure('First page, ms', pages),
      figure('  p99', [percentile(pages, 0.99)]),
      figure(
        'Seconds of events waiting',
        pluck(samples, 'lag').map((lag) => lag / rate),
      ),
      figure('  in the last fifth of the run', [median(pluck(late, 'lag')) / rate]),
      figure('Parts of this month', pluck(samples, 'parts')),
      growth('parts'),
      figure("Node's memory, MB", pluck(samples, 'megabytes')),
      growth('megabytes'),
      figure('  peak', [await annals.peakMegabytes()]),
    ],
  };
}
