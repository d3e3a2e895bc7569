import { eventually, kafkaBus, startKafka } from '@annals/testkit';
import { drained, EVENTS, publishYear } from '../backlog.ts';
import { kafkaEngine } from '../baselines/kafka-engine.ts';
import { asEntityAudited } from '../data/messages.ts';
import { figure, MEMORY, type Report, ratio, show } from '../report.ts';
import { alternate, each } from '../rounds.ts';

export async function kafka(cleanUp: AsyncDisposableStack): Promise<Report> {
  const bus = cleanUp.use(await kafkaBus({}, cleanUp.use(await startKafka()).address));
  const bytes = await publishYear(bus, EVENTS, asEntityAudited);
  const leavingUnread = <T>(read: Promise<T>): Promise<T> =>
    read.finally(() => eventually(() => bus.admin.deleteGroups([bus.group])));

  const { annals, engine } = await alternate('Kafka', {
    annals: () => leavingUnread(drained(bus, EVENTS)),
    engine: () => leavingUnread(kafkaEngine(bus, EVENTS)),
  });
  return {
    title: `A Kafka backlog of ${show(EVENTS)} messages of ${bytes} bytes on average`,
    lines: [
      figure('Annals, events a second', each(annals, 'rate')),
      figure("ClickHouse's Kafka engine", engine),
      ratio('  ratio', each(annals, 'rate'), engine, { atLeast: 0.3 }),
      figure("Node's peak, MB", [Math.max(...each(annals, 'megabytes'))], MEMORY),
    ],
  };
}
