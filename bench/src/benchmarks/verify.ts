import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { finish, readPeakMegabytes, spawnAnnals } from '@annals/testkit';
import { createNatsBacklog } from '../backlog.ts';
import { type BenchmarkReport, figure, formatNumber, ratio } from '../report.ts';
import { measureSeconds, pluck, ROUNDS } from '../rounds.ts';
import { createDataFolder } from '../server.ts';

const ROWS = 1_000_000;

/** Times the whole `annals verify` command, including the start of the embedded stores. */
async function timeVerify(ANNALS_DATA_DIR: string): Promise<{ seconds: number; megabytes: number }> {
  let megabytes = 0;
  const seconds = await measureSeconds(async () => {
    const child = spawnAnnals(['verify', '--json'], { ANNALS_DATA_DIR });
    const finished = finish(child);
    while (child.exitCode === null && child.signalCode === null) {
      megabytes = (await readPeakMegabytes(child.pid ?? 0).catch(() => 0)) || megabytes;
      await sleep(100);
    }
    const { code, stdout, stderr } = await finished;
    assert.equal(code, 0, stdout + stderr);
    assert.ok(JSON.parse(stdout).intact >= ROWS, stdout);
  });
  return { seconds, megabytes };
}

export async function measureVerify(cleanUp: AsyncDisposableStack): Promise<BenchmarkReport> {
  const backlog = await createNatsBacklog(cleanUp, ROWS);
  const rounds: Record<'ingested' | 'seconds' | 'megabytes', number>[] = [];
  while (rounds.length < ROUNDS) {
    await using roundCleanUp = new AsyncDisposableStack();
    const folder = await createDataFolder(roundCleanUp);
    rounds.push({ ingested: ROWS / (await backlog.drain(folder)).rate, ...(await timeVerify(folder)) });
  }
  return {
    title: `Verifying ${formatNumber(ROWS)} rows`,
    lines: [
      figure('Verified in, seconds', pluck(rounds, 'seconds')),
      figure('Drained from NATS in', pluck(rounds, 'ingested')),
      ratio('  ratio', pluck(rounds, 'seconds'), pluck(rounds, 'ingested')),
      figure("Node's peak, MB", [Math.max(...pluck(rounds, 'megabytes'))]),
    ],
  };
}
