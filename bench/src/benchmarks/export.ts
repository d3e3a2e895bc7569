import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createReadStream, createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { request } from 'node:http';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { eventually } from '@annals/testkit';
import { type BenchmarkReport, figure, formatNumber, ratio } from '../report.ts';
import { alternate, measureSeconds, pluck } from '../rounds.ts';
import { startServer } from '../server.ts';
import { storeYear } from '../stored-year.ts';

const ROWS = 1_000_000;
const ALL_ROWS = `SELECT * EXCEPT fingerprint REPLACE (hex(id) AS id) FROM audit_events
  WHERE channel = 'http' FORMAT JSONEachRow`;

async function countLinesAndRemove(file: string): Promise<number> {
  let lines = 0;
  for await (const chunk of createReadStream(file))
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) lines++;
  await rm(file);
  return lines;
}

/** Exports with a new process, so that the peak of memory is the export's own. The peak includes serving the file. */
async function timeExport(folder: string, format: string): Promise<{ rate: number; megabytes: number }> {
  await using server = await startServer({}, folder);
  const { annals } = server;
  await annals.untilReady();
  let id: unknown;
  const seconds = await measureSeconds(async () => {
    ({ id } = (await annals.post('/v1/exports', { filters: { channel: 'http' }, format })).body);
    await eventually(
      async () => assert.equal((await annals.request(`/v1/exports/${id}`)).body.status, 'completed'),
      600_000,
    );
  });
  const file = join(folder, `saved.${format}`);
  const { code, stderr } = await annals.command(['export', '--id', `${id}`, '--output', file]);
  assert.equal(code, 0, stderr);
  assert.equal(await countLinesAndRemove(file), format === 'csv' ? ROWS + 1 : ROWS);
  await rm(join(folder, 'exports'), { recursive: true });
  return { rate: ROWS / seconds, megabytes: await annals.peakMegabytes() };
}

/**
 * The baseline: ClickHouse streams the rows to a file. It doesn't sort them, merge copies and revisions, or hash the
 * file.
 */
async function timeRawStream(folder: string): Promise<number> {
  await using server = await startServer({}, folder);
  await server.annals.untilReady();
  const file = join(folder, 'streamed');
  const seconds = await measureSeconds(async () => {
    const { origin } = new URL(server.clickhouse.url);
    const { headers } = server.clickhouse;
    const pending = request(`${origin}/?database=annals`, { method: 'POST', headers }).end(ALL_ROWS);
    const [answer] = await once(pending, 'response');
    await pipeline(answer, createWriteStream(file, { flush: true, highWaterMark: 2 ** 22 }));
  });
  assert.equal(await countLinesAndRemove(file), ROWS);
  return ROWS / seconds;
}

export async function measureExport(cleanUp: AsyncDisposableStack): Promise<BenchmarkReport> {
  const folder = await storeYear(cleanUp, ROWS);
  const { ndjson, raw } = await alternate('Export', {
    ndjson: () => timeExport(folder, 'ndjson'),
    raw: () => timeRawStream(folder),
  });
  const [csv, ocsf] = [await timeExport(folder, 'csv'), await timeExport(folder, 'ocsf')];
  return {
    title: `An export of ${formatNumber(ROWS)} rows`,
    lines: [
      figure('NDJSON, rows a second', pluck(ndjson, 'rate')),
      figure('ClickHouse streaming them', raw),
      ratio('  ratio', pluck(ndjson, 'rate'), raw),
      figure('CSV, once', [csv.rate]),
      figure('OCSF, once', [ocsf.rate]),
      figure("Node's peak, MB", [Math.max(...pluck([...ndjson, csv, ocsf], 'megabytes'))]),
    ],
  };
}
