import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { finish, readPeakMegabytes, spawnAnnals } from '@annals/testkit';
import { natsBacklog } from '../backlog.ts';
import { figure, MEMORY, type Report, ratio, show } from '../report.ts';
import { each, ROUNDS, secondsFor } from '../rounds.ts';
import { dataFolder } from '../served.ts';

const ROWS = 1_000_000;

/** The whole command, with starting the embedded stores. */
async function verified(ANNALS_DATA_DIR: string): Promise<{ seconds: number; megabytes: number }> {
  let megabytes = 0;
  const seconds = await secondsFor(async () => {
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

export async function verifying(cleanUp: AsyncDisposableStack): Promise<Report> {
  const backlog = await natsBacklog(cleanUp, ROWS);
  const rounds: Record<'ingested' | 'seconds' | 'megabytes', number>[] = [];
  while (rounds.length < ROUNDS) {
    await using ofRound = new AsyncDisposableStack();
    const folder = await dataFolder(ofRound);
    rounds.push({ ingested: ROWS / (await backlog.drain(folder)).rate, ...(await verified(folder)) });
  }
  return {
    title: `Verifying ${show(ROWS)} rows`,
    lines: [
      figure('Verified in, seconds', each(rounds, 'seconds')),
      figure('Drained from NATS in', each(rounds, 'ingested')),
      ratio('  ratio', each(rounds, 'seconds'), each(rounds, 'ingested'), { atMost: 1 }),
      figure("Node's peak, MB", [Math.max(...each(rounds, 'megabytes'))], MEMORY),
    ],
  };
}
