import assert from 'node:assert/strict';
import { natsBus } from '@annals/testkit';
import { createNatsBacklog, untilSettled } from '../backlog.ts';
import { type BenchmarkReport, figure, formatNumber, median, percentile, ratio } from '../report.ts';
import { alternate, measureSeconds, pluck } from '../rounds.ts';
import { startServer } from '../server.ts';
import { publishSteadily } from '../steady-flow.ts';

const SECONDS = 20;
const INSERTS = 50;

/**
 * Measures the milliseconds from publishing an event until a reader can see it. The reader keeps asking for the newest
 * row. Rows are stored in the order of the stream, so an event counts as readable once an answer has a later event.
 */
async function timeUntilReadable(url: string, rate: number): Promise<Record<'p50' | 'p99', number>> {
  await using bus = await natsBus(url);
  await using server = await startServer(bus.env);
  await server.annals.untilReady();
  const answers: { newest: number; at: number }[] = [];
  let isDone = false;
  const publishing = publishSteadily(bus, rate, SECONDS)
    .finally(() => untilSettled(bus))
    .finally(() => {
      isDone = true;
    });
  while (!isDone) {
    const [row] = (await server.annals.request('/v1/events?limit=1')).body.data as { occurredAt: string }[];
    if (row) answers.push({ newest: Date.parse(row.occurredAt), at: Date.now() });
  }
  const published = await publishing;
  await server.assertRowCount(published.length);
  const end = Date.now();
  const waits = Array.from(published, (time) => (answers.find(({ newest }) => newest > time)?.at ?? end) - time);
  return { p50: median(waits), p99: percentile(waits, 0.99) };
}

/** The baseline: the median milliseconds to insert one row straight into a table like Annals' own. */
async function timeSingleInsert(): Promise<number> {
  await using server = await startServer({});
  await server.runSql('CREATE TABLE singly AS audit_events');
  const timings: number[] = [];
  while (timings.length < INSERTS) {
    const insert = `INSERT INTO singly (event_id, occurred_at) SETTINGS async_insert = 0 FORMAT CSV ${timings.length},${Date.now() / 1000}`;
    timings.push(1000 * (await measureSeconds(() => server.runSql(insert))));
  }
  assert.equal(Number(await (await server.runSql('SELECT count() FROM singly')).text()), INSERTS);
  return median(timings);
}

export async function measureLatency(cleanUp: AsyncDisposableStack): Promise<BenchmarkReport> {
  const backlog = await createNatsBacklog(cleanUp);
  const rate = (await backlog.drain()).rate / 10;
  const { annals, insert } = await alternate('Latency', {
    annals: () => timeUntilReadable(backlog.bus.env.ANNALS_NATS_URL ?? '', rate),
    insert: timeSingleInsert,
  });
  return {
    title: `From publishing to reading, at ${formatNumber(rate)} events a second, in ms`,
    lines: [
      figure('Annals, median', pluck(annals, 'p50')),
      figure('Annals, p99', pluck(annals, 'p99')),
      figure('One synced insert of one row', insert),
      ratio('  p99 as a multiple of it', pluck(annals, 'p99'), insert),
    ],
  };
}
