import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  finish,
  natsBus,
  peakMegabytesOf,
  removeFolder,
  scratchFolder,
  spawnAnnals,
  startNats,
  times,
} from '@annals/testkit';
import { eventOf } from './events.ts';
import { MEMORY_LIMIT_MB, type Result, secondsFor } from './measure.ts';
import { natsToRows } from './nats-backlog.ts';

const ROWS = 1_000_000;
const A_PUBLISH = 50_000;

/** The whole command, with starting the embedded stores. */
async function verified(ANNALS_DATA_DIR: string): Promise<{ seconds: number; megabytes: number }> {
  let megabytes = 0;
  const seconds = await secondsFor(async () => {
    const child = spawnAnnals(['verify', '--json'], { ANNALS_DATA_DIR });
    const finished = finish(child);
    while (child.exitCode === null && child.signalCode === null) {
      megabytes = (await peakMegabytesOf(child.pid ?? 0).catch(() => 0)) || megabytes;
      await sleep(100);
    }
    const { code, stdout, stderr } = await finished;
    assert.equal(code, 0, stdout + stderr);
    assert.ok(JSON.parse(stdout).intact >= ROWS, stdout);
  });
  return { seconds, megabytes };
}

export async function verifySpeed(): Promise<Result> {
  await using cleanUp = new AsyncDisposableStack();
  const ANNALS_DATA_DIR = cleanUp.adopt(await scratchFolder('bench'), removeFolder);
  const bus = cleanUp.use(await natsBus(cleanUp.use(await startNats()).address));
  console.error('Storing the rows to verify');
  for (let sent = 0; sent < ROWS; sent += A_PUBLISH) await bus.publish(times(A_PUBLISH, (at) => eventOf(sent + at)));
  const ingested = ROWS / (await natsToRows(bus, ROWS, { ANNALS_DATA_DIR })).rate;
  const { seconds, megabytes } = await verified(ANNALS_DATA_DIR);
  return {
    met: seconds < ingested && megabytes < MEMORY_LIMIT_MB,
    lines: [
      `Verifying ${ROWS.toLocaleString('en')} rows`,
      `  ${'Ingested from NATS in:'.padEnd(28)}${ingested.toFixed(0)} s`,
      `  ${'Verified in:'.padEnd(28)}${seconds.toFixed(0)} s, wanted less than that`,
      `  ${'Peak memory, MB:'.padEnd(28)}${Math.round(megabytes)}, wanted under ${MEMORY_LIMIT_MB}`,
    ],
  };
}
