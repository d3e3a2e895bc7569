import { type Drain, natsBacklog } from '../backlog.ts';
import { acksOnly } from '../baselines/nats-consumers.ts';
import { BATCHED, intoPostgres, ROW_BY_ROW, startTunedPostgres } from '../baselines/postgres-log.ts';
import { figure, MEMORY, type Report, ratio, show } from '../report.ts';
import { alternate, each } from '../rounds.ts';
import { bytesOnDisk, dataFolder, serve } from '../served.ts';

export async function nats(cleanUp: AsyncDisposableStack): Promise<Report> {
  const backlog = await natsBacklog(cleanUp);
  const postgres = cleanUp.use(await startTunedPostgres());

  async function intoAnnals(): Promise<Drain & { bytesARow: number }> {
    await using ofRound = new AsyncDisposableStack();
    const folder = await dataFolder(ofRound);
    const empty = await bytesOnDisk(folder);
    const drain = await backlog.drain(folder);
    await using served = await serve({}, folder);
    await served.untilMerged();
    return { ...drain, bytesARow: ((await bytesOnDisk(folder)) - empty) / backlog.count };
  }

  const { acks, annals, single, batched } = await alternate('NATS', {
    acks: () => acksOnly(backlog),
    annals: intoAnnals,
    single: () => intoPostgres(backlog, postgres, ROW_BY_ROW),
    batched: () => intoPostgres(backlog, postgres, BATCHED),
  });
  const rates = each(annals, 'rate');
  return {
    title: `A NATS backlog of ${show(backlog.count)} CloudEvents of ${backlog.bytes} bytes on average`,
    lines: [
      figure('Annals, events a second', rates),
      figure('A consumer that only acks', acks),
      ratio('  ratio', rates, acks, { atLeast: 0.25 }),
      figure('Postgres, a commit for each', each(single, 'rate')),
      ratio('  ratio', rates, each(single, 'rate'), { atLeast: 4 }),
      figure('Postgres, in batches', each(batched, 'rate')),
      ratio('  ratio', rates, each(batched, 'rate')),
      figure('Annals, bytes of disk a row', each(annals, 'bytesARow')),
      figure('Postgres', each(single, 'bytesARow')),
      ratio('  ratio', each(annals, 'bytesARow'), each(single, 'bytesARow'), { atMost: 0.333 }),
      figure("Node's peak, MB", [Math.max(...each(annals, 'megabytes'))], MEMORY),
    ],
  };
}
