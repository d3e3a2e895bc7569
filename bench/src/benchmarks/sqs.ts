import { audi, type SqsBus, sqsBus, startSqs, times, toBytes } from '@annals/testkit';
import { BACKLOG_EVENTS, createNatsBacklog, type DrainResult, measureDrain, publishYear } from '../backlog.ts';
import { measureReceiveAndDelete } from '../baselines/sqs-loop.ts';
import { encodeAudi } from '../data/messages.ts';
import { type BenchmarkReport, figure, formatNumber, ratio } from '../report.ts';
import { alternate, pluck } from '../rounds.ts';

const MESSAGES = 30_000;
const ENTITIES = 500;
const MAX_ENTITIES = 10_000;

/** Starts the SQS emulator. Returns a function that fills a new queue and passes it to `read`. */
async function startQueues(
  cleanUp: AsyncDisposableStack,
  messages: number,
  entities: number,
): Promise<<T>(read: (bus: SqsBus) => Promise<T>) => Promise<T>> {
  const emulator = cleanUp.use(await startSqs());
  return async (read) => {
    await using bus = await sqsBus({ VisibilityTimeout: '30' }, emulator.address);
    await publishYear(bus, messages, (event) => encodeAudi(event, entities));
    return await read(bus);
  };
}

export async function measureSqs(cleanUp: AsyncDisposableStack): Promise<BenchmarkReport> {
  const withQueue = await startQueues(cleanUp, MESSAGES, 1);
  const { annals, loop } = await alternate('SQS', {
    annals: () => withQueue((bus) => measureDrain(bus, MESSAGES)),
    loop: () => withQueue((bus) => measureReceiveAndDelete(bus, MESSAGES)),
  });
  return {
    title: `${formatNumber(MESSAGES)} SQS messages of one entity`,
    lines: [
      figure('Annals, messages a second', pluck(annals, 'rate')),
      figure('Receiving and deleting', loop),
      ratio('  ratio', pluck(annals, 'rate'), loop),
    ],
  };
}

/** Drains one message that is as large as SQS allows. */
async function measureLargestMessage(): Promise<DrainResult> {
  await using emulator = await startSqs();
  await using bus = await sqsBus({ VisibilityTimeout: '30' }, emulator.address);
  const changes = [{ field: 'text', old: 'Old', new: 'New' }];
  const entities = times(MAX_ENTITIES, (at) => ({ id: `${at}`, context: { keyName: `page.${at}` }, changes }));
  const withNote = (note: string): Buffer => toBytes(audi({ entities, details: { note } }));
  await bus.publish([withNote('x'.repeat(2 ** 20 - withNote('').length))]);
  return await measureDrain(bus, MAX_ENTITIES);
}

export async function measureBulk(cleanUp: AsyncDisposableStack): Promise<BenchmarkReport> {
  const withQueue = await startQueues(cleanUp, BACKLOG_EVENTS / ENTITIES, ENTITIES);
  const backlog = await createNatsBacklog(cleanUp);
  const rounds = await alternate('Bulk events', {
    sqs: (): Promise<DrainResult> => withQueue((bus) => measureDrain(bus, BACKLOG_EVENTS)),
    nats: () => backlog.drain(),
  });
  return {
    title: `${formatNumber(BACKLOG_EVENTS / ENTITIES)} SQS messages of ${ENTITIES} entities`,
    lines: [
      figure('SQS, rows a second', pluck(rounds.sqs, 'rate')),
      figure('NATS', pluck(rounds.nats, 'rate')),
      ratio('  ratio', pluck(rounds.sqs, 'rate'), pluck(rounds.nats, 'rate')),
      figure("Node's peak, MB", [Math.max(...pluck(rounds.sqs, 'megabytes'))]),
      figure(`  for 1 MiB of ${formatNumber(MAX_ENTITIES)} entities`, [(await measureLargestMessage()).megabytes]),
    ],
  };
}
