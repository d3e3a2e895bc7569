import assert from 'node:assert/strict';
import { audi, bytesOf, eventually, sqsBus, startSqs, times } from '@annals/testkit';
import { embeddedAnnals, MEMORY_LIMIT_MB, type Result, secondsFor } from './measure.ts';

const ENTITIES = 10_000;
const MESSAGE_BYTES = 2 ** 20;

/** A message as large as SQS allows, to the byte. */
function largestMessage(): Buffer {
  const entities = times(ENTITIES, (number) => ({
    id: `${number}`,
    context: { keyName: `page.${number}` },
    changes: [{ field: 'text', old: 'Old', new: 'New' }],
  }));
  const withNote = (note: string): Buffer => bytesOf(audi({ entities, details: { note } }));
  return withNote('x'.repeat(MESSAGE_BYTES - withNote('').length));
}

export async function sqsBulk(): Promise<Result> {
  await using server = await startSqs();
  await using cleanUp = new AsyncDisposableStack();
  const bus = cleanUp.use(await sqsBus({ VisibilityTimeout: '30' }, server.address));
  const annals = await embeddedAnnals(bus.env, cleanUp);
  await annals.untilReady();
  const message = largestMessage();
  const seconds = await secondsFor(async () => {
    await bus.publish([message]);
    await eventually(async () => assert.equal(await bus.unsettled(), 0));
  });
  const peak = await annals.peakMegabytes();
  assert.equal((await annals.events()).length, ENTITIES);
  return {
    met: peak < MEMORY_LIMIT_MB,
    lines: [
      `One SQS message of ${message.length.toLocaleString('en')} bytes, to ${ENTITIES.toLocaleString('en')} rows`,
      `  Seconds:                    ${seconds.toFixed(1)}`,
      `  Peak memory, MB:            ${Math.round(peak)}, wanted under ${MEMORY_LIMIT_MB}`,
    ],
  };
}
