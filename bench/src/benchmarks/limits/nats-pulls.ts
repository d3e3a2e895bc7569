// Large messages wait on many NATS streams, and Annals pulls from all of the streams at once.
import assert from 'node:assert/strict';
import { addStreams, cloudEvent, eventually, natsBus, startNats, toBytes } from '@annals/testkit';
import { figure, type ReportLine } from '../../report.ts';
import { startServer } from '../../server.ts';
import { readCpuSeconds } from './cpu.ts';
import { MEMORY_BOUND } from './memory-bound.ts';

const STREAMS = 50;
const MESSAGES = 400;
const PAYLOAD_BYTES = 900_000;
const DRAIN_TIMEOUT_MS = 300_000;

export async function measureNatsPulls(cleanUp: AsyncDisposableStack): Promise<ReportLine[]> {
  // This server's `max_payload` is 8 MB.
  const bus = cleanUp.use(await natsBus(cleanUp.use(await startNats()).address));
  const { subjects, env } = await addStreams(bus, STREAMS);
  const data = { note: 'x'.repeat(PAYLOAD_BYTES) };
  for (let number = 0; number < MESSAGES; number++)
    await bus.jetstream.publish(subjects[number % STREAMS] ?? '', toBytes(cloudEvent({ id: `evt_${number}`, data })));

  await using server = await startServer({ ...bus.env, ...env });
  const { annals } = server;
  const stored = (): Promise<number> => annals.metric('annals_messages_stored_total', 'nats');
  await eventually(async () => assert.ok((await stored()) >= MESSAGES), DRAIN_TIMEOUT_MS);
  await server.assertRowCount(MESSAGES);
  const disconnects = annals.lines.filter(({ msg, source }) => msg === 'Reading' && source === 'nats').length - 1;
  return [
    figure(
      `${MESSAGES} messages of 900 KB on ${STREAMS} NATS streams, Node's peak, MB`,
      [await annals.peakMegabytes()],
      MEMORY_BOUND,
    ),
    figure('  CPU seconds', [await readCpuSeconds(annals.pid)]),
    figure('  disconnects', [disconnects], { atMost: 0 }),
  ];
}
