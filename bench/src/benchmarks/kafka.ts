import { eventually, kafkaBus, startKafka } from '@annals/testkit';
import { BACKLOG_EVENTS, measureDrain, publishYear } from '../backlog.ts';
import { measureKafkaEngine } from '../baselines/kafka-engine.ts';
import { encodeEntityAudited } from '../data/messages.ts';
import { type BenchmarkReport, figure, formatNumber, ratio } from '../report.ts';
import { alternate, pluck } from '../rounds.ts';

export async function measureKafka(cleanUp: AsyncDisposableStack): Promise<BenchmarkReport> {
  const bus = cleanUp.use(await kafkaBus({}, cleanUp.use(await startKafka()).address));
  const bytes = await publishYear(bus, BACKLOG_EVENTS, encodeEntityAudited);
  // Deleting the consumer group makes the next contender read the topic from its start.
  const thenDeleteGroup = <T>(read: Promise<T>): Promise<T> =>
    read.finally(() => eventually(() => bus.admin.deleteGroups([bus.group])));

  const { annals, engine } = await alternate('Kafka', {
    annals: () => thenDeleteGroup(measureDrain(bus, BACKLOG_EVENTS)),
    engine: () => thenDeleteGroup(measureKafkaEngine(bus, BACKLOG_EVENTS)),
  });
  return {
    title: `A Kafka backlog of ${formatNumber(BACKLOG_EVENTS)} messages of ${bytes} bytes on average`,
    lines: [
      figure('Annals, events a second', pluck(annals, 'rate')),
      figure("ClickHouse's Kafka engine", engine),
      ratio('  ratio', pluck(annals, 'rate'), engine),
      figure("Node's peak, MB", [Math.max(...pluck(annals, 'megabytes'))]),
    ],
  };
}
