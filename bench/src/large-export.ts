import assert from 'node:assert/strict';
import { Annals, eventually, removeFolder, scratchFolder, times } from '@annals/testkit';
import { eventOf } from './events.ts';
import { type Result, secondsFor } from './measure.ts';

const ROWS = 1_000_000;
const A_REQUEST = 20_000;
const MEMORY_LIMIT_MB = 300;

async function fill(ANNALS_DATA_DIR: string): Promise<void> {
  await using annals = await Annals.ready({ ANNALS_DATA_DIR });
  for (let sent = 0; sent < ROWS; sent += A_REQUEST) {
    const body = times(A_REQUEST, (at) => eventOf(sent + at)).join('\n');
    assert.equal((await annals.post('/v1/ingest/cloudevents', body, 'application/x-ndjson')).status, 200);
  }
  await annals.stop();
}

/** By a new process, so that the peak is the export's own. It includes serving the file. */
async function exportAs(format: string, ANNALS_DATA_DIR: string): Promise<{ line: string; peak: number }> {
  await using annals = await Annals.ready({ ANNALS_DATA_DIR });
  const { id } = (await annals.post('/v1/exports', { filters: { channel: 'http' }, format })).body;
  const job = async (): Promise<Record<string, unknown>> => (await annals.request(`/v1/exports/${id}`)).body;
  const seconds = await secondsFor(() =>
    eventually(async () => assert.equal((await job()).status, 'completed'), 600_000),
  );
  const { code, stderr } = await annals.command(['export', '--id', `${id}`, '--output', `${ANNALS_DATA_DIR}/saved`]);
  assert.equal(code, 0, stderr);
  const { recordCount, bytes } = await job();
  assert.equal(recordCount, ROWS);
  const peak = await annals.peakMegabytes();
  await annals.stop();
  const figures = `${seconds.toFixed(0)} s, a file of ${Math.round(Number(bytes) / 1e6)} MB, peak memory ${Math.round(peak)} MB`;
  return { line: `  ${`${format}:`.padEnd(28)}${figures}`, peak };
}

export async function largeExport(): Promise<Result> {
  await using cleanUp = new AsyncDisposableStack();
  const folder = cleanUp.adopt(await scratchFolder('bench'), removeFolder);
  console.error('Storing the rows to export');
  await fill(folder);
  const runs = [];
  for (const format of ['ndjson', 'csv', 'ocsf']) runs.push(await exportAs(format, folder));
  return {
    met: runs.every(({ peak }) => peak < MEMORY_LIMIT_MB),
    lines: [
      `An export of ${ROWS.toLocaleString('en')} rows, wanted under ${MEMORY_LIMIT_MB} MB`,
      ...runs.map(({ line }) => line),
    ],
  };
}
