import { createNatsBacklog, type DrainResult } from '../backlog.ts';
import { measureAcksOnly } from '../baselines/nats-consumers.ts';
import { BATCHED, measurePostgres, ROW_BY_ROW, startTunedPostgres } from '../baselines/postgres-log.ts';
import { type BenchmarkReport, figure, formatNumber, ratio } from '../report.ts';
import { alternate, pluck } from '../rounds.ts';
import { createDataFolder, readDiskBytes, startServer } from '../server.ts';

export async function measureNats(cleanUp: AsyncDisposableStack): Promise<BenchmarkReport> {
  const backlog = await createNatsBacklog(cleanUp);
  const postgres = cleanUp.use(await startTunedPostgres());

  async function measureAnnals(): Promise<DrainResult & { bytesPerRow: number }> {
    await using roundCleanUp = new AsyncDisposableStack();
    const folder = await createDataFolder(roundCleanUp);
    const empty = await readDiskBytes(folder);
    const drain = await backlog.drain(folder);
    await using server = await startServer({}, folder);
    await server.untilMerged();
    return { ...drain, bytesPerRow: ((await readDiskBytes(folder)) - empty) / backlog.count };
  }

  const { acks, annals, single, batched } = await alternate('NATS', {
    acks: () => measureAcksOnly(backlog),
    annals: measureAnnals,
    single: () => measurePostgres(backlog, postgres, ROW_BY_ROW),
    batched: () => measurePostgres(backlog, postgres, BATCHED),
  });
  const rates = pluck(annals, 'rate');
  return {
    title: `A NATS backlog of ${formatNumber(backlog.count)} CloudEvents of ${backlog.bytes} bytes on average`,
    lines: [
      figure('Annals, events a second', rates),
      figure('A consumer that only acks', acks),
      ratio('  ratio', rates, acks),
      figure('Postgres, a commit for each', pluck(single, 'rate')),
      ratio('  ratio', rates, pluck(single, 'rate')),
      figure('Postgres, in batches', pluck(batched, 'rate')),
      ratio('  ratio', rates, pluck(batched, 'rate')),
      figure('Annals, bytes of disk a row', pluck(annals, 'bytesPerRow')),
      figure('Postgres', pluck(single, 'bytesPerRow')),
      ratio('  ratio', pluck(annals, 'bytesPerRow'), pluck(single, 'bytesPerRow')),
      figure("Node's peak, MB", [Math.max(...pluck(annals, 'megabytes'))]),
    ],
  };
}
