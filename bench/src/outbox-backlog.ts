import { chunks, natsBus, outboxBus, startNats, startPostgres, times } from '@annals/testkit';
import { entryOf, eventOf } from './events.ts';
import { drained, MEMORY_LIMIT_MB, median, type Result, spread } from './measure.ts';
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

  const rounds: { baseline: number; rate: number; megabytes: number }[] = [];
  for (let round = 1; round <= ROUNDS; round++) {
    console.error(`Outbox backlog, round ${round} of ${ROUNDS}`);
    const { rate: baseline } = await natsToRows(nats, EVENTS);
    await using outbox = await outboxBus(postgres.address);
    for (const some of chunks(entries, 10_000)) await outbox.publish(some);
    rounds.push({ baseline, ...(await drained(outbox, EVENTS, { ANNALS_OUTBOX_POLL_MS: undefined })) });
  }
  const ratios = rounds.map(({ rate, baseline }) => rate / baseline);
  const peak = Math.max(...rounds.map(({ megabytes }) => megabytes));
  return {
    met: median(ratios) >= WANTED_RATIO && peak < MEMORY_LIMIT_MB,
    lines: [
      `An outbox backlog of ${EVENTS.toLocaleString('en')} entries of ${median(entries.map((entry) => entry.length))} bytes`,
      `  Outbox, events a second: ${spread(rounds.map(({ rate }) => rate))}`,
      `  NATS, events a second:   ${spread(rounds.map(({ baseline }) => baseline))}`,
      `  Ratio:                   ${spread(ratios, 2)}, wanted ${WANTED_RATIO} or more`,
      `  Peak memory, MB:         ${Math.round(peak)}, wanted under ${MEMORY_LIMIT_MB}`,
    ],
  };
}
