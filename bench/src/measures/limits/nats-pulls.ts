// Large messages that wait on many NATS streams, all of which Annals pulls from at once.
import assert from 'node:assert/strict';
import { addStreams, bytesOf, cloudEvent, eventually, natsBus, startNats } from '@annals/testkit';
import { figure, type Line, MEMORY } from '../../report.ts';
import { serve } from '../../served.ts';
import { cpuSecondsOf } from './cpu.ts';

const STREAMS = 50;
const MESSAGES = 400;
const PAYLOAD_BYTES = 900_000;
const PATIENCE_MS = 300_000;

export async function natsPulls(cleanUp: AsyncDisposableStack): Promise<Line[]> {
  // This server's `max_payload` is 8 MB.
  const bus = cleanUp.use(await natsBus(cleanUp.use(await startNats()).address));
  const { subjects, env } = await addStreams(bus, STREAMS);
  const data = { note: 'x'.repeat(PAYLOAD_BYTES) };
  for (let number = 0; number < MESSAGES; number++)
    await bus.jetstream.publish(subjects[number % STREAMS] ?? '', bytesOf(cloudEvent({ id: `evt_${number}`, data })));

  await using served = await serve({ ...bus.env, ...env });
  const { annals } = served;
  const stored = (): Promise<number> => annals.metric('annals_messages_stored_total', 'nats');
  await eventually(async () => assert.ok((await stored()) >= MESSAGES), PATIENCE_MS);
  await served.hasRows(MESSAGES);
  const disconnects = annals.lines.filter(({ msg, source }) => msg === 'Reading' && source === 'nats').length - 1;
  return [
    figure(
      `${MESSAGES} messages of 900 KB on ${STREAMS} NATS streams, Node's peak, MB`,
      [await annals.peakMegabytes()],
      MEMORY,
    ),
    figure('  CPU seconds', [await cpuSecondsOf(annals.pid)]),
    figure('  disconnects', [disconnects], { atMost: 0 }),
  ];
}
