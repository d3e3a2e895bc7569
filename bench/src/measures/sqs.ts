import { audi, bytesOf, type SqsBus, sqsBus, startSqs, times } from '@annals/testkit';
import { type Drain, drained, EVENTS, natsBacklog, publishYear } from '../backlog.ts';
import { receiveAndDelete } from '../baselines/sqs-loop.ts';
import { asAudi } from '../data/messages.ts';
import { figure, MEMORY, type Report, ratio, show } from '../report.ts';
import { alternate, each } from '../rounds.ts';

const MESSAGES = 30_000;
const ENTITIES = 500;
const MAX_ENTITIES = 10_000;

/** Gives what fills a new queue and has it read. */
async function queues(
  cleanUp: AsyncDisposableStack,
  messages: number,
  entities: number,
): Promise<<T>(read: (bus: SqsBus) => Promise<T>) => Promise<T>> {
  const server = cleanUp.use(await startSqs());
  return async (read) => {
    await using bus = await sqsBus({ VisibilityTimeout: '30' }, server.address);
    await publishYear(bus, messages, (event) => asAudi(event, entities));
    return await read(bus);
  };
}

export async function sqs(cleanUp: AsyncDisposableStack): Promise<Report> {
  const withQueue = await queues(cleanUp, MESSAGES, 1);
  const { annals, loop } = await alternate('SQS', {
    annals: () => withQueue((bus) => drained(bus, MESSAGES)),
    loop: () => withQueue((bus) => receiveAndDelete(bus, MESSAGES)),
  });
  return {
    title: `${show(MESSAGES)} SQS messages of one entity`,
    lines: [
      figure('Annals, messages a second', each(annals, 'rate')),
      figure('Receiving and deleting', loop),
      ratio('  ratio', each(annals, 'rate'), loop, { atLeast: 0.7 }),
    ],
  };
}

/** One message that is as large as SQS allows. */
async function largest(): Promise<Drain> {
  await using server = await startSqs();
  await using bus = await sqsBus({ VisibilityTimeout: '30' }, server.address);
  const changes = [{ field: 'text', old: 'Old', new: 'New' }];
  const entities = times(MAX_ENTITIES, (at) => ({ id: `${at}`, context: { keyName: `page.${at}` }, changes }));
  const withNote = (note: string): Buffer => bytesOf(audi({ entities, details: { note } }));
  await bus.publish([withNote('x'.repeat(2 ** 20 - withNote('').length))]);
  return await drained(bus, MAX_ENTITIES);
}

export async function bulk(cleanUp: AsyncDisposableStack): Promise<Report> {
  const withQueue = await queues(cleanUp, EVENTS / ENTITIES, ENTITIES);
  const backlog = await natsBacklog(cleanUp);
  const rounds = await alternate('Bulk events', {
    sqs: (): Promise<Drain> => withQueue((bus) => drained(bus, EVENTS)),
    nats: () => backlog.drain(),
  });
  return {
    title: `${show(EVENTS / ENTITIES)} SQS messages of ${ENTITIES} entities`,
    lines: [
      figure('SQS, rows a second', each(rounds.sqs, 'rate')),
      figure('NATS', each(rounds.nats, 'rate')),
      ratio('  ratio', each(rounds.sqs, 'rate'), each(rounds.nats, 'rate'), { atLeast: 2 }),
      figure("Node's peak, MB", [Math.max(...each(rounds.sqs, 'megabytes'))], MEMORY),
      figure(`  for 1 MiB of ${show(MAX_ENTITIES)} entities`, [(await largest()).megabytes], MEMORY),
    ],
  };
}
