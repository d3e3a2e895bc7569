import { outboxBus, startPostgres } from '@annals/testkit';
import { drained, natsBacklog, publishYear } from '../backlog.ts';
import { asNative } from '../data/messages.ts';
import { figure, MEMORY, type Report, ratio, show } from '../report.ts';
import { alternate, each } from '../rounds.ts';

const ENTRIES = 100_000;

export async function outbox(cleanUp: AsyncDisposableStack): Promise<Report> {
  const postgres = cleanUp.use(await startPostgres());
  const backlog = await natsBacklog(cleanUp, ENTRIES);
  const { table, nats } = await alternate('Outbox', {
    async table() {
      await using bus = await outboxBus(postgres.address);
      await publishYear(bus, ENTRIES, asNative);
      return await drained(bus, ENTRIES);
    },
    nats: () => backlog.drain(),
  });
  return {
    title: `An outbox backlog of ${show(ENTRIES)} entries`,
    lines: [
      figure('Outbox, events a second', each(table, 'rate')),
      figure('NATS', each(nats, 'rate')),
      ratio('  ratio', each(table, 'rate'), each(nats, 'rate'), { atLeast: 0.5 }),
      figure("Node's peak, MB", [Math.max(...each(table, 'megabytes'))], MEMORY),
    ],
  };
}
