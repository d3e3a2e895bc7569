import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createReadStream, createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { request } from 'node:http';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { eventually } from '@annals/testkit';
import { figure, type Report, ratio, show } from '../report.ts';
import { alternate, each, secondsFor } from '../rounds.ts';
import { serve } from '../served.ts';
import { storedYear } from '../stored-year.ts';

const ROWS = 1_000_000;
const ALL_ROWS = `SELECT * EXCEPT fingerprint REPLACE (hex(id) AS id) FROM audit_events
  WHERE channel = 'http' FORMAT JSONEachRow`;

async function linesIn(file: string): Promise<number> {
  let lines = 0;
  for await (const chunk of createReadStream(file))
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) lines++;
  await rm(file);
  return lines;
}

/** By a new process, so that the peak is the export's own. It includes serving the file. */
async function exported(folder: string, format: string): Promise<{ rate: number; megabytes: number }> {
  await using served = await serve({}, folder);
  const { annals } = served;
  await annals.untilReady();
  let id: unknown;
  const seconds = await secondsFor(async () => {
    ({ id } = (await annals.post('/v1/exports', { filters: { channel: 'http' }, format })).body);
    await eventually(
      async () => assert.equal((await annals.request(`/v1/exports/${id}`)).body.status, 'completed'),
      600_000,
    );
  });
  const file = join(folder, `saved.${format}`);
  const { code, stderr } = await annals.command(['export', '--id', `${id}`, '--output', file]);
  assert.equal(code, 0, stderr);
  assert.equal(await linesIn(file), format === 'csv' ? ROWS + 1 : ROWS);
  await rm(join(folder, 'exports'), { recursive: true });
  return { rate: ROWS / seconds, megabytes: await annals.peakMegabytes() };
}

/** In no order, with no thought for copies and revisions, and with no hash of the file. */
async function streamed(folder: string): Promise<number> {
  await using served = await serve({}, folder);
  await served.annals.untilReady();
  const file = join(folder, 'streamed');
  const seconds = await secondsFor(async () => {
    const { origin } = new URL(served.clickhouse.url);
    const { headers } = served.clickhouse;
    const asking = request(`${origin}/?database=annals`, { method: 'POST', headers }).end(ALL_ROWS);
    const [answer] = await once(asking, 'response');
    await pipeline(answer, createWriteStream(file, { flush: true, highWaterMark: 2 ** 22 }));
  });
  assert.equal(await linesIn(file), ROWS);
  return ROWS / seconds;
}

export async function exporting(cleanUp: AsyncDisposableStack): Promise<Report> {
  const folder = await storedYear(cleanUp, ROWS);
  const { ndjson, raw } = await alternate('Export', {
    ndjson: () => exported(folder, 'ndjson'),
    raw: () => streamed(folder),
  });
  const [csv, ocsf] = [await exported(folder, 'csv'), await exported(folder, 'ocsf')];
  return {
    title: `An export of ${show(ROWS)} rows`,
    lines: [
      figure('NDJSON, rows a second', each(ndjson, 'rate')),
      figure('ClickHouse streaming them', raw),
      ratio('  ratio', each(ndjson, 'rate'), raw, { atLeast: 0.25 }),
      figure('CSV, once', [csv.rate]),
      figure('OCSF, once', [ocsf.rate]),
      figure("Node's peak, MB", [Math.max(...each([...ndjson, csv, ocsf], 'megabytes'))], { atMost: 300 }),
    ],
  };
}
