import assert from 'node:assert/strict';
import { natsBus } from '@annals/testkit';
import { natsBacklog, untilSettled } from '../backlog.ts';
import { figure, median, percentile, type Report, ratio, show } from '../report.ts';
import { alternate, each, secondsFor } from '../rounds.ts';
import { serve } from '../served.ts';
import { publishSteadily } from '../steady-flow.ts';

const SECONDS = 20;
const INSERTS = 50;

/**
 * A reader asks for the newest row again and again. Rows are stored in the order of the stream, so an event counts as
 * readable once an answer has come with a later one.
 */
async function untilReadable(url: string, rate: number): Promise<Record<'p50' | 'p99', number>> {
  await using bus = await natsBus(url);
  await using served = await serve(bus.env);
  await served.annals.untilReady();
  const answers: { newest: number; at: number }[] = [];
  let isDone = false;
  const publishing = publishSteadily(bus, rate, SECONDS)
    .finally(() => untilSettled(bus))
    .finally(() => {
      isDone = true;
    });
  while (!isDone) {
    const [row] = (await served.annals.request('/v1/events?limit=1')).body.data as { occurredAt: string }[];
    if (row) answers.push({ newest: Date.parse(row.occurredAt), at: Date.now() });
  }
  const published = await publishing;
  await served.hasRows(published.length);
  const end = Date.now();
  const waits = Array.from(published, (time) => (answers.find(({ newest }) => newest > time)?.at ?? end) - time);
  return { p50: median(waits), p99: percentile(waits, 0.99) };
}

/** Straight into a table like Annals' own. */
async function oneInsert(): Promise<number> {
  await using served = await serve({});
  await served.ask('CREATE TABLE singly AS audit_events');
  const taken: number[] = [];
  while (taken.length < INSERTS) {
    const insert = `INSERT INTO singly (event_id, occurred_at) SETTINGS async_insert = 0 FORMAT CSV ${taken.length},${Date.now() / 1000}`;
    taken.push(1000 * (await secondsFor(() => served.ask(insert))));
  }
  assert.equal(Number(await (await served.ask('SELECT count() FROM singly')).text()), INSERTS);
  return median(taken);
}

export async function latency(cleanUp: AsyncDisposableStack): Promise<Report> {
  const backlog = await natsBacklog(cleanUp);
  const rate = (await backlog.drain()).rate / 10;
  const { annals, insert } = await alternate('Latency', {
    annals: () => untilReadable(backlog.bus.env.ANNALS_NATS_URL ?? '', rate),
    insert: oneInsert,
  });
  return {
    title: `From publishing to reading, at ${show(rate)} events a second, in ms`,
    lines: [
      figure('Annals, median', each(annals, 'p50')),
      figure('Annals, p99', each(annals, 'p99')),
      figure('One synced insert of one row', insert),
      ratio('  p99 as a multiple of it', each(annals, 'p99'), insert, { atMost: 50 }),
    ],
  };
}
