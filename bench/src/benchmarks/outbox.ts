import { outboxBus, startPostgres } from '@annals/testkit';
import { createNatsBacklog, measureDrain, publishYear } from '../backlog.ts';
import { encodeNative } from '../data/messages.ts';
import { type BenchmarkReport, figure, formatNumber, ratio } from '../report.ts';
import { alternate, pluck } from '../rounds.ts';

const ENTRIES = 100_000;

export async function measureOutbox(cleanUp: AsyncDisposableStack): Promise<BenchmarkReport> {
  const postgres = cleanUp.use(await startPostgres());
  const backlog = await createNatsBacklog(cleanUp, ENTRIES);
  const { table, nats } = await alternate('Outbox', {
    async table() {
      await using bus = await outboxBus(postgres.address);
      await publishYear(bus, ENTRIES, encodeNative);
      return await measureDrain(bus, ENTRIES);
    },
    nats: () => backlog.drain(),
  });
  return {
    title: `An outbox backlog of ${formatNumber(ENTRIES)} entries`,
    lines: [
      figure('Outbox, events a second', pluck(table, 'rate')),
      figure('NATS', pluck(nats, 'rate')),
      ratio('  ratio', pluck(table, 'rate'), pluck(nats, 'rate')),
      figure("Node's peak, MB", [Math.max(...pluck(table, 'megabytes'))]),
    ],
  };
}
