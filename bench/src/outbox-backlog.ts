import { chunks, natsBus, outboxBus, startNats, startPostgres, times } from '@annals/testkit';
import { entryOf, eventOf } from './events.ts';
import { comparison, drained, median, type Result, type Round } from './measure.ts';
import { natsToRows } from './nats-backlog.ts';

const EVENTS = 100_000;
const ROUNDS = 5;
const WANTED_RATIO = 0.5;

export async function outboxBacklog(): Promise<Result> {
  await using natsServer = await startNats();
  await using postgres = await startPostgres();
  await using nats = await natsBus(natsServer.address);
  await nats.publish(times(EVENTS, eventOf));
  const entries = times(EVENTS, entryOf);

  const rounds: Round[] = [];
  for (let round = 1; round <= ROUNDS; round++) {
    console.error(`Outbox backlog, round ${round} of ${ROUNDS}`);
    const { rate: baseline } = await natsToRows(nats, EVENTS);
    await using outbox = await outboxBus(postgres.address);
    for (const some of chunks(entries, 10_000)) await outbox.publish(some);
    rounds.push({ baseline, ...(await drained(outbox, EVENTS, { ANNALS_OUTBOX_POLL_MS: undefined })) });
  }
  const title = `An outbox backlog of ${EVENTS.toLocaleString('en')} entries of ${median(entries.map((entry) => entry.length))} bytes`;
  return comparison(title, ['Outbox', 'NATS'], rounds, WANTED_RATIO);
}
